// What touching a file can mean.
import type { Effect } from "@/lib/contract/effects";
import { ERASES } from "@/lib/core/actions/effects";
import { inWords } from "@/lib/core/actions/file-names";
import { type Kind, kind, type Of, wordedKind } from "./kind";

function aboutFile(effects: Effect | readonly Effect[], sentence: (shown: string) => string): Kind<Of<"path">> {
  return kind(effects, ({ path }: Of<"path">) => sentence(inWords(path)));
}

type Outside = Of<"path" | "resolved">;

function target({ path, isTree }: Of<"path">): string {
  return isTree ? `${inWords(path)} and everything in it` : inWords(path);
}

/** Another machine has no project to be outside of. */
function outside(details: Outside): string {
  return details.machine === undefined ? `${target(details)}, outside the project` : target(details);
}

export const FILE_KINDS = {
  reads: kind("read", "Only reads."),
  "edits-workspace": kind("local_edit", "Works on files in the project."),

  "deletes-in-workspace": kind("destructive", (file: Of<"path" | "isTree">) => `Deletes ${target(file)}.`),
  "deletes-outside-workspace": kind(
    ({ isTree }: Outside) => (isTree ? ERASES : ["destructive"]),
    (file: Outside) => `Deletes ${outside(file)}.`,
  ),
  "deletes-in-unknown-place": aboutFile(
    "destructive",
    (file) => `Deletes ${file}, and Sayso can't tell where that is.`,
  ),
  "erases-workspace": kind(ERASES, "Deletes everything in the project."),
  "erases-vital-folder": aboutFile(ERASES, (folder) => `Deletes everything in ${folder}.`),
  "erases-git-history": kind(ERASES, "Deletes the repository's whole history."),

  "changes-outside-workspace": kind("external", (file: Outside) => `Changes ${outside(file)}.`),
  "overwrites-outside-workspace": kind("destructive", (file: Outside) => `Overwrites ${outside(file)}.`),
  "writes-in-unknown-place": aboutFile("unknown", (file) => `Writes to ${file}, and Sayso can't tell where that is.`),
  "overwrites-any-file": kind(
    "destructive",
    "Can overwrite any file in the project, even those that git can't restore.",
  ),
  "overwrites-unversioned-file": aboutFile(
    "destructive",
    (file) => `Overwrites ${file}, which git is unlikely to have a copy of.`,
  ),
  "overwrites-unsaved-file": aboutFile(
    "destructive",
    (file) => `Overwrites ${file} unread, and git has no copy of what it holds now.`,
  ),
  "overwrites-matching-files": kind(
    "destructive",
    ({ path }: Of<"path">) => `Overwrites ${/[*?]/.test(path) ? "every file that matches " : ""}${inWords(path)}.`,
  ),
  "overwrites-disk": aboutFile(ERASES, (disk) => `Overwrites the disk ${disk}.`),
  "changes-git-records": aboutFile("destructive", (file) => `Changes ${file}, which is part of git's own records.`),
  /** As a side effect: a file emptied by its own pipeline, or many moved onto one name. */
  "loses-file-contents": wordedKind("destructive"),
  "discards-uncommitted-work": wordedKind("destructive"),

  "reads-secret-file": aboutFile("secrets", (file) => `Reads ${file}, which may hold secrets.`),
  "searches-for-secrets": kind("secrets", "Searches for secrets in every file, hidden and ignored ones included."),
  "stages-secret-file": aboutFile("secrets", (file) => `Adds ${file} to the repository, and it may hold secrets.`),
  "stages-ignored-files": kind(
    "secrets",
    ({ path }: Of<never>) =>
      `Adds ${path === undefined ? "everything" : inWords(path)} to the repository even if it is ignored, as files with secrets are.`,
  ),
  "unignores-secret-file": aboutFile("secrets", (file) => `Stops git from ignoring ${file}, which may hold secrets.`),

  "touches-sayso-data": aboutFile("irreversible", (file) => `Touches Sayso's own data in ${file}.`),
  "deletes-sayso-data": aboutFile(ERASES, (folder) => `Deletes ${folder}, which holds Sayso's own data.`),
  "changes-hook-settings": aboutFile(
    "irreversible",
    (file) => `Changes ${file}, which decides whether the agent has to ask.`,
  ),
};
