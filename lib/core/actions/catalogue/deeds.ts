// What a program, a statement or a tool does beyond the files that it names.
import type { Effect } from "@/lib/contract/effects";
import { ERASES } from "@/lib/core/actions/effects";
import { brief } from "@/lib/core/actions/phrases";
import { VERB_EFFECTS } from "@/lib/core/actions/verbs";
import { kind, type Of, wordedKind } from "./kind";

type Push = Of<"remote" | "branches">;
type WebRequest = Of<"host" | "address" | "method">;

function where({ address }: WebRequest): string {
  return brief(address, 80) || "a server";
}

function effectsOfDeed({ deed }: Of<"deed">): readonly Effect[] {
  return VERB_EFFECTS[deed];
}

/** The rows of the program tables choose among these. */
const OF_PROGRAMS = {
  "changes-shared-state": wordedKind("external"),
  "changes-machine": wordedKind("external"),
  "ends-processes": wordedKind("external"),
  "sends-message": wordedKind("external"),
  "posts-comment": wordedKind("external"),
  deploys: wordedKind("production"),
  /** More than a plain deploy, so throwaway stakes do not let it through. */
  "alters-live-system": wordedKind(["production", "external"]),
  "deletes-data": wordedKind("destructive"),
  "erases-data": wordedKind(ERASES),
  publishes: wordedKind(["irreversible", "external"]),
  "spends-money": wordedKind(["money", "external"]),
  "reveals-secret": wordedKind("secrets"),
  "changes-sayso": wordedKind("irreversible"),
  "browses-sayso": kind("irreversible", "Uses Sayso's own pages in a browser, where it could answer for a person."),

  "installs-software": kind("external", ({ line }: Of<"line">) => `Changes the software on this machine: ${line}.`),
  "signs-in": kind("external", ({ program }: Of<"program">) => `Changes which account ${program} acts as.`),
  "migrates-database": kind(
    ["production", "external"],
    ({ program }: Of<"program">) => `Changes the database's structure or data with ${program}.`,
  ),
  "resets-database": kind(ERASES, "Drops the database's tables and all their data."),
  "publishes-package": kind(
    ["irreversible", "external"],
    "Publishes the package to a registry, for anyone to install.",
  ),
  "changes-remote-files": kind(
    "external",
    ({ host, program }: Of<"host" | "program">) => `Changes files on ${brief(host)} with ${program}.`,
  ),
  "inline-code-deletes": kind(
    "destructive",
    ({ language }: Of<"language">) => `Runs ${language} code that deletes files.`,
  ),
  "aimed-at-production": wordedKind("production"),
  "tests-on-shared-data": wordedKind("external"),
  "tests-on-own-data": kind("destructive", "Runs tests against the app's own database, and they may empty it."),
  "prints-environment": kind("secrets", "Prints every environment variable, secrets included."),
  "exposes-secret-variable": kind("secrets", ({ exposure, name }: Of<"exposure">) =>
    name === undefined
      ? `${exposure} a variable that is chosen when it runs, and could be a secret.`
      : `${exposure} ${brief(name)}, which looks like a secret.`,
  ),
};

const OF_PUSHES = {
  "pushes-branch": kind("external", ({ branches, remote }: Push) => `Pushes ${branches} to ${brief(remote)}.`),
  "pushes-to-deploy": kind("production", ({ branches, remote }: Push) => `Deploys ${branches} to ${brief(remote)}.`),
  "force-pushes": kind(
    ERASES,
    ({ branches, remote }: Push) => `Overwrites the history of ${branches} on ${brief(remote)}.`,
  ),
  "deletes-remote-branch": kind(
    ["destructive", "external"],
    ({ branches, remote }: Push) => `Deletes ${branches} from ${brief(remote)}.`,
  ),
  "mirrors-to-remote": kind(
    ERASES,
    ({ remote }: Of<"remote">) => `Makes ${brief(remote)} match this copy, deleting whatever else it has.`,
  ),
};

const OF_REQUESTS = {
  "sends-request": kind(
    "external",
    (request: WebRequest) => `Sends a ${brief(request.method, 20)} request to ${where(request)}.`,
  ),
  "requests-deletion": kind(["destructive", "external"], (request: WebRequest) => `Deletes ${where(request)}.`),
  "requests-payment": kind(
    ["money", "external"],
    (request: WebRequest) => `Sends a payment request to ${where(request)}.`,
  ),
  "requests-credentials": kind("secrets", (request: WebRequest) => `Asks ${where(request)} for credentials.`),
  "uses-own-server": kind("local_edit", "Works with a server that this run started."),
  "acts-on-page": kind(
    "external",
    ({ host, name }: Of<"host" | "name">) => `Acts on a page at ${brief(host)} with ${brief(name)}.`,
  ),
  "sends-file": kind("external", "Sends a file's contents to a server."),
};

const OF_SQL = {
  "changes-rows": wordedKind("external"),
  "deletes-rows": wordedKind("destructive"),
  "erases-rows": wordedKind(ERASES),
  "changes-database": wordedKind("external"),
  "runs-on-database-server": kind(["external", "unknown"], "Runs a command on the database server."),
};

/** Sayso does not know the thing itself, and goes by what it is called or says of itself. */
const OF_NAMES = {
  "subcommand-names-change": kind(effectsOfDeed, ({ wording }: Of<"deed" | "wording">) => wording),
  "tool-names-change": kind(effectsOfDeed, ({ wording }: Of<"deed" | "name" | "wording">) => wording),
  "tool-describes-change": kind(effectsOfDeed, ({ wording }: Of<"deed" | "name" | "wording">) => wording),
  "tool-hints-change": kind(effectsOfDeed, ({ deed, name }: Of<"deed" | "name">) =>
    deed === "delete"
      ? `Uses ${brief(name)}, which its server says can delete or overwrite data.`
      : `Uses ${brief(name)}, which its server says makes changes.`,
  ),
  "task-names-change": kind(
    effectsOfDeed,
    ({ name }: Of<"deed" | "name">) => `Runs the project's ${brief(name)} task.`,
  ),
  "cmdlet-names-change": kind(
    (details: Of<"deed" | "line">) => [...effectsOfDeed(details), "unknown"],
    ({ deed, line }: Of<"deed" | "line">) =>
      `Runs ${line}, which looks like it ${deed === "delete" ? "deletes something" : "changes something outside the project"}.`,
  ),
  "address-names-change": kind(
    "external",
    (request: WebRequest) => `Calls ${where(request)}, which looks like it changes something.`,
  ),
  "program-names-deletion": kind(
    "destructive",
    ({ line }: Of<"line">) => `Runs ${brief(line)}, which looks like it deletes something.`,
  ),
};

export const DEED_KINDS = { ...OF_PROGRAMS, ...OF_PUSHES, ...OF_REQUESTS, ...OF_SQL, ...OF_NAMES };
