import type { FileChange } from "@/lib/contract/events/runs";
import type { Policy } from "@/lib/contract/policy";
import type { Action } from "@/lib/contract/request";
import { takeSecrets } from "@/lib/core/secrets";
import { textsIn } from "@/lib/core/tool-inputs";
import { changesImpliedBy, changesIn, recordableChanges } from "./action-changes";
import { isRoutine } from "./effects";
import { found, READS } from "./findings";
import { Consultation } from "./knowledge";
import { type LoopbackDeeds, loopbackDeedsIn, recordableDeeds } from "./loopback/recorded";
import { recordableParts } from "./masked-reading";
import { partOf } from "./parts";
import { folderOf, locate, UNNAMED_PROJECT } from "./paths";
import { ChangeLog } from "./shell/change-log";
import type { Scope } from "./shell/scope";
import { isBookkeeping } from "./tools/bookkeeping";
import { readBuiltIn } from "./tools/built-in";
import { readSqlParts, readTool } from "./tools/read-tool";
import { readShellTool, runsInBackground, SHELL_TOOLS } from "./tools/shell-tool";
import { splitServer } from "./tools/tool-name";
import type { Part, ReadContext, Reading } from "./types";
import { type FolderTrial, withOtherFolders } from "./scoping/folders";

/** `runsHere` marks a command line, a query or one of the agent's own tools. It is not recorded. */
interface PlacedReading {
  parts: Part[];
  runsHere?: true;
  changes?: FileChange[];
  loopback?: LoopbackDeeds;
}

/** The name of one of the agent's own tools, in one spelling. A server's tool has none. */
function ownName({ tool, server }: Action): string | undefined {
  return server === undefined && splitServer(tool).name === tool ? tool.toLowerCase().replace(/[_-]/g, "") : undefined;
}

/** It comes from the name alone, so that a rule on `shell` or `sql` also reaches what cannot be read. */
function plainToolOf(action: Action): string | undefined {
  const own = ownName(action);
  if (own !== undefined) return SHELL_TOOLS.has(own) ? "shell" : own === "sql" ? "sql" : undefined;
  const { name } = splitServer(action.tool);
  // An `allow` rule for `shell` or `sql` must not reach a server's tool that merely has that name.
  return name === action.tool || /^(?:shell|sql)$/.test(name) ? undefined : name;
}

function readInScope(action: Action, scope: Scope, { trustedServers }: ReadContext): PlacedReading {
  const { history } = scope;
  const name = ownName(action);
  if (name !== undefined) {
    if (SHELL_TOOLS.has(name)) return { parts: readShellTool(name, action.input, scope), runsHere: true };
    const findings = name === "sql" ? undefined : readBuiltIn(name, action.input, scope);
    if (findings) {
      history.done = history.steps;
      return { parts: [partOf(findings)], runsHere: true };
    }
  }
  history.manner = "brings";
  const reading: PlacedReading =
    name === "sql"
      ? { parts: readSqlParts(textsIn(action.input, "query").join(";\n")), runsHere: true }
      : { parts: readTool(action, scope, trustedServers) };
  for (const change of changesImpliedBy(reading.parts)) history.add(change);
  return reading;
}

function readAsSent(action: Action, context: ReadContext, known: Consultation): PlacedReading {
  if (isBookkeeping(action)) return { parts: [partOf(READS)], runsHere: true, changes: [] };
  const { site, folder } = locate(action.cwd, context.protectedPaths, context.knowledge?.workspace);
  site.ownAddresses = context.ownAddresses;
  if (context.knowledge?.folders?.length) site.furtherFolder = (matches) => known.furtherFolder(matches);
  const { onTrial } = context;
  if (onTrial) site.furtherFolder = (matches) => known.furtherFolder(matches) ?? onTrial.find(matches);
  const lingers = runsInBackground(action);
  if (known.facts) known.facts.isInBackground = lingers;
  const history = new ChangeLog(known);
  const reading = readInScope(action, { site, folders: [folder], variables: new Map(), history }, context);
  if (context.knowledge) reading.changes = changesIn(history, reading.parts, lingers);
  reading.loopback = loopbackDeedsIn(history, reading.parts, lingers);
  return reading;
}

function readOrGiveUp(action: Action, context: ReadContext, known: Consultation): PlacedReading {
  try {
    const reading = readAsSent(action, context, known);
    return reading.parts.length > 0 ? reading : { ...reading, parts: [{ findings: [] }] };
  } catch (error) {
    return { parts: [partOf(found(error instanceof RangeError ? "too-large" : "cannot-read"))] };
  }
}

export function readContextOf({ trustedServers, rules }: Policy, protectedPaths: string[]): ReadContext {
  const restrictedCommands = rules.flatMap(({ then, match }) => (then === "allow" ? [] : (match.command ?? [])));
  return { trustedServers, protectedPaths, restrictedCommands };
}

function readWithMasks(action: Action, context: ReadContext, known: Consultation): PlacedReading {
  const asSent = readOrGiveUp(action, context, known);
  if (context.secrets?.clean === action) return asSent;
  const { masked: shown, secrets } = takeSecrets(action, context.secrets);
  if (shown === action) return asSent;
  const { parts: original, runsHere = false } = asSent;
  const { parts: masked, changes, loopback } = readOrGiveUp(shown, context, known);
  const input = shown.input === action.input ? undefined : shown.input;
  return {
    parts: recordableParts({ original, masked, secrets, input, runsHere, globs: context.restrictedCommands ?? [] }),
    changes: recordableChanges(asSent.changes, changes),
    loopback: recordableDeeds(asSent.loopback, loopback),
  };
}

function folderTrial(action: Action, context: ReadContext, known: Consultation): FolderTrial {
  const { site, folder } = locate(action.cwd, [], context.knowledge?.workspace);
  const readWith = (onTrial: string[]): Part[] => readWithMasks(action, { ...context, onTrial }, known).parts;
  return { site, cwd: folder, scoped: context.scopedFolders?.() ?? [], readWith };
}

/** Reads the original action. What it returns has its secrets masked, and is safe to record. It never throws. */
export function readAction(
  action: Action,
  context: ReadContext,
  consultation = new Consultation(context.knowledge),
): Reading {
  const { parts, changes, loopback } = readWithMasks(action, context, consultation);
  const reading: Reading = {
    parts: context.knowledge ? withOtherFolders(parts, () => folderTrial(action, context, consultation)) : parts,
    ...loopback,
  };
  const plainTool = plainToolOf(action);
  if (plainTool !== undefined) reading.plainTool = plainTool;
  if (!context.knowledge) return reading;
  const folder = folderOf(action.cwd);
  if (consultation.facts && parts.some(({ findings }) => findings.some(({ effect }) => !isRoutine(effect))))
    consultation.facts.noteOffer();
  const known = consultation.record(folder === UNNAMED_PROJECT ? undefined : folder);
  if (known) reading.known = known;
  if (changes && (changes.length > 0 || changesImpliedBy(parts).length > 0)) reading.changes = changes;
  return reading;
}
