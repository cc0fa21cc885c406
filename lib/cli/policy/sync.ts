// `sayso policy pull`, `check` and `push`.
import { stat, writeFile } from "node:fs/promises";
import { printable, tell } from "@/lib/cli/terminal";
import type { RuleWarning } from "@/lib/contract/policy";
import { overridesPerson } from "@/lib/contract/trials";
import { count } from "@/lib/core/questions/values";
import { messageOf, SaysoError } from "@/lib/sdk/errors";
import { describeChanges, SETTINGS } from "@/lib/core/policy/differences";
import { describeRejudged } from "./describe-changes";
import { readSource } from "./disk";
import { formatPolicyFile, parsePolicyFile, type PolicyFile, withKeys } from "./policy-file";
import { hasKey, type Saved, SavedPolicy } from "./saved-policy";
import { faultAt, FaultyFile, type Source } from "./source";

/** The file is at fault, where 1 says that the command could not do its work. */
const REFUSED = 2;
const MOST_REJUDGED = 20;

export interface SyncFlags {
  project?: string;
  force?: boolean;
  offline?: boolean;
  strict?: boolean;
  allowStranded?: boolean;
}

function report(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

function refuse(message: string): void {
  tell(message);
  process.exitCode = REFUSED;
}

export async function refusingFaults(command: Promise<void>): Promise<void> {
  try {
    await command;
  } catch (error) {
    const isRefused = error instanceof SaysoError && ["invalid_request", "stale_version"].includes(error.code);
    if (!isRefused && !(error instanceof FaultyFile)) throw error;
    refuse(messageOf(error));
  }
}

/** A version counts only for the policy that it was pulled from. */
function draftOf(source: Source, flags: SyncFlags): PolicyFile {
  const written = parsePolicyFile(source);
  const project = flags.project ?? written.project;
  const faultAtKey = (key: string, cause: string): FaultyFile =>
    faultAt(source, Math.max(0, source.text.search(new RegExp(`\\b${key}["']?\\s*:`))), cause);
  if (written.project && written.project !== project)
    throw faultAtKey("project", `This is the policy of ${written.project}, and --project names ${project}`);
  const setting = SETTINGS.find((key) => written[key] !== undefined);
  if (!project && setting) throw faultAtKey(setting, `Only a project's policy has ${setting}. Name it with --project`);
  return { ...written, project, version: written.project === project ? written.version : undefined };
}

function describeKept(saved: Saved, draft: PolicyFile): string[] {
  return SETTINGS.filter((key) => draft[key] === undefined && saved[key] !== undefined).map(
    (key) => `${key} is not in the file, and stays ${JSON.stringify(saved[key])}.`,
  );
}

function ruleOf({ rule, project }: RuleWarning): string {
  return `${rule} (${project ?? "organisation"})`;
}

function describeWarnings(warnings: RuleWarning[] = []): string[] {
  return warnings.map((warning) => `Warning about ${ruleOf(warning)}: ${warning.message}`);
}

/** Why these warnings refuse the file, if they do. */
function whyStranded(warnings: RuleWarning[] = [], { allowStranded }: SyncFlags): string | undefined {
  const rules = new Set(warnings.filter(({ isStranded }) => isStranded).map(ruleOf));
  if (rules.size === 0 || allowStranded) return undefined;
  return `Too few people could approve under ${[...rules].join(", ")}. If they are about to join, add --allow-stranded.`;
}

/** Why pushing would undo somebody's work unseen, if it would. */
function conflictOf(saved: Saved, { version }: PolicyFile): string | undefined {
  if (saved.version === (version ?? 0)) return undefined;
  return version === undefined
    ? `The file was not pulled from this policy, which is at version ${saved.version}.`
    : `The file is from version ${version}, and someone has saved version ${saved.version}.`;
}

export async function pull(file: string | undefined, { project }: SyncFlags): Promise<void> {
  const server = new SavedPolicy(project);
  const saved = await server.read();
  const text = formatPolicyFile({ ...saved, project }, file);
  if (file === undefined) return void process.stdout.write(text);
  await writeFile(file, text);
  tell(`Wrote version ${saved.version} of ${server.name} to ${file}: ${count(saved.rules.length, "rule")}.`);
}

export async function check(file: string, flags: SyncFlags): Promise<void> {
  const draft = draftOf(await readSource(file), flags);
  const examples = draft.rules.flatMap(({ examples = {} }) => Object.values(examples).flat());
  report(`${file} is valid: ${count(draft.rules.length, "rule")}, ${count(examples.length, "example")} passed.`);
  if (flags.offline || !hasKey()) {
    report(`The back-test was skipped: ${flags.offline ? "--offline was given" : "SAYSO_KEY is not set"}.`);
    if (flags.strict) refuse("Failed: --strict needs the back-test.");
    return;
  }

  const server = new SavedPolicy(draft.project);
  const [saved, { examined, changes, warnings }] = await Promise.all([server.read(), server.backtest(draft)]).catch(
    (error: unknown) => {
      throw new Error(`The back-test was skipped: ${messageOf(error)} Add --offline to do without.`, { cause: error });
    },
  );
  const differences = describeChanges(saved, draft);
  const conflict = differences.length > 0 ? conflictOf(saved, draft) : undefined;
  const cautions = [
    ...describeWarnings(warnings),
    ...(conflict ? [`Warning: ${conflict} Pushing needs --force.`] : []),
  ];
  const others = changes.filter((change) => !overridesPerson(change));
  const overridden = changes.filter(overridesPerson);
  report(
    `${count(differences.length, "change")} from version ${saved.version} of ${server.name}.`,
    ...differences,
    ...describeKept(saved, draft),
    `Back-test: ${changes.length} of the last ${count(examined, "decision")} would be treated differently.`,
    ...others.slice(0, MOST_REJUDGED).map(describeRejudged),
    ...(others.length > MOST_REJUDGED ? [`  and ${others.length - MOST_REJUDGED} more`] : []),
    ...(overridden.length > 0 ? ["Denied by a person:", ...overridden.map(describeRejudged)] : []),
    ...cautions,
  );
  const stranded = whyStranded(warnings, flags);
  if (overridden.length > 0)
    refuse(`Failed: it would let through ${count(overridden.length, "request")} that a person denied.`);
  else if (stranded) refuse(`Failed: ${stranded}`);
  else if (flags.strict && cautions.length > 0) refuse("Failed: --strict allows no warning.");
}

/** Otherwise the next push from this file would take its own last one for somebody else's. */
async function noteVersion(source: Source, project: string | undefined, version: number): Promise<void> {
  try {
    if (!(await stat(source.file)).isFile()) return;
    const isNamed = parsePolicyFile(source).project !== undefined;
    await writeFile(source.file, withKeys(source, { version, project: isNamed ? undefined : project }));
  } catch (error) {
    tell(`Set version to ${version} in ${source.file}, which could not be written: ${messageOf(error)}`);
  }
}

export async function push(file: string, flags: SyncFlags): Promise<void> {
  const source = await readSource(file);
  const draft = draftOf(source, flags);
  const server = new SavedPolicy(draft.project);
  const saved = await server.read();
  const differences = describeChanges(saved, draft);
  report(...differences, ...describeKept(saved, draft));
  if (differences.length === 0)
    return report(
      `Nothing to save: version ${saved.version} of ${server.name} is the same.`,
      ...describeWarnings(saved.warnings),
    );
  const conflict = flags.force ? undefined : conflictOf(saved, draft);
  if (conflict)
    return refuse(`Nothing was saved. ${conflict} Pull it and make your change there, or replace it with --force.`);

  const { warnings } = await server.backtest(draft);
  report(...describeWarnings(warnings));
  // What is stranded already must not hold up an urgent change to another rule.
  const known = new Set(saved.warnings?.filter(({ isStranded }) => isStranded).map(ruleOf));
  const stranded = whyStranded(
    warnings?.filter((warning) => !known.has(ruleOf(warning))),
    flags,
  );
  if (stranded) return refuse(`Nothing was saved. ${stranded}`);

  const { version } = await server.save(draft, saved.version);
  report(`Saved version ${version} of ${server.name}.`);
  await noteVersion(source, draft.project, version);
}
