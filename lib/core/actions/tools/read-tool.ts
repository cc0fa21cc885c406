import type { Action } from "@/lib/contract/request";
import { EDITS, type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import { isAbsolute } from "@/lib/core/actions/paths";
import { fork, type Scope } from "@/lib/core/actions/shell/scope";
import { readStatements } from "@/lib/core/actions/sql/read-sql";
import type { Part } from "@/lib/core/actions/types";
import { readRequest } from "@/lib/core/actions/web";
import { splitName } from "@/lib/core/actions/word-set";
import { LIKELY_KEYS } from "@/lib/core/tool-inputs";
import { fieldsOf, globsIn, pathsIn, textsAt } from "./arguments";
import { touchPaths } from "./built-in";
import { readBrowsing, readVisitToSayso } from "./browser";
import { describeChange, operationsIn, readByName, type ToolCall } from "./by-name";
import { risksInDescription } from "./description";
import { readKnownServer } from "./known-servers";
import { readCommandLine } from "./shell-readings";
import { readName, splitServer } from "./tool-name";
import { withToolKeys } from "@/lib/core/actions/scoping/tools";

const MAX_COMMAND_ARGUMENTS = 20;
const STARTS_AS_SQL =
  /^[\s(]*(?:--|\/\*|(?:select|with|explain|show|pragma|begin)\s|insert\s+into|update\s+\S+\s+set|delete\s+from|(?:drop|create|alter)\s+(?:table|database|schema|index|view|user|role)|truncate\s)/i;
const RUNS_SQL =
  /^(?:\w+ )?(?:(?:run|execute|exec|read|write) )?(?:sql|query)(?: (?:query|sql|database|db|statement|transaction))?$/;
const RUNS_SHELL =
  /^(?:\w+ )?(?:(?:run|execute|exec) (?:shell |terminal |bash |in )?(?:command|cmd|shell|terminal|bash)|shell|bash|exec)$/;
const SENDS_REQUEST = /^(?:(?:make|send) )?(?:(?:http|api|web|rest) )?(?:request|call|fetch|http)$/;
const CHANGING_SWITCH =
  /^(?:auto_)?(?:delete|remove|purge|clear|reset|mark|ack|acknowledge|fix|repair|apply|create|send|publish)(?:_|$)/;
const WRITES_FILE = /^(?:(?:write|edit|create|append)(?: text)? file|create directory)$/;

/** The changes that an argument asks for: `action: "delete"`, or `mark_as_read: true`. */
function requestedChanges(call: ToolCall): Found[] {
  const switches = call.fields.filter(({ key, value }) => value === true && CHANGING_SWITCH.test(key));
  return [...operationsIn(call.fields), ...switches.map(({ key }) => key)].flatMap((operation) => {
    const reading = operation.length < 60 ? readName(operation) : undefined;
    if (!reading || reading.verb.kind === "read" || /^(?:post|put|patch)$/i.test(operation)) return [];
    const nouns = reading.nouns.length > 0 ? reading.nouns : (readName(call.name)?.nouns ?? splitName(call.name));
    return describeChange(call, { verb: reading.verb, nouns });
  });
}

/** Risks that the arguments add, whatever the tool is called. Those of a known tool say no more than it does. */
function readArguments(call: ToolCall, isKnown: boolean): Found[] {
  const { action, phrase, fields, scope } = call;
  const storesResult = /\baggregate\b/.test(phrase) && /\$(?:out|merge)\b/.test(JSON.stringify(action.input));
  const [url] = textsAt(fields, LIKELY_KEYS.url);
  const method = textsAt(fields, LIKELY_KEYS.method).find((text) => /^\s*(?:post|put|patch|delete)\s*$/i.test(text));
  const request =
    method !== undefined || (url?.startsWith("http") && !isKnown)
      ? readRequest({ method: method ?? "GET", url: url ?? "" })
      : [];
  const mutates = textsAt(fields, LIKELY_KEYS.graphql).some((text) =>
    /(?:^|\})\s{0,20}mutation\b[\s\w]{0,100}[({]/m.test(text),
  );
  const paths = textsAt(fields, LIKELY_KEYS.path).filter((path) => path.length <= READ_LIMITS.path);
  return [
    ...(isKnown ? [] : requestedChanges(call)),
    ...request,
    ...(mutates ? worded("changes-shared-state", "Sends a GraphQL change.") : []),
    ...(storesResult ? worded("deletes-data", "Writes the result over a collection.") : []),
    ...touchPaths("read", paths, scope),
    ...touchPaths("read", [...globsIn(action.input), ...(url?.startsWith("file://") ? [url.slice(7)] : [])], scope),
  ];
}

export function readSqlParts(sql: string): Part[] {
  return readStatements(sql).map(({ text, bare, findings }) =>
    partOf(findings, { command: text, spellings: bare && bare !== text ? [bare] : [] }),
  );
}

/** The risks that a server's hints add to what the name says. */
function risksInHints({ action, name }: ToolCall, byName: Found[]): Found[] {
  const { readOnlyHint, destructiveHint } = action.annotations ?? {};
  if (readOnlyHint === true) return [];
  if (destructiveHint === true && !byName.some(({ effect }) => /^(?:local_edit|destructive|money)$/.test(effect)))
    return found("tool-hints-change", { deed: "delete", name });
  return readOnlyHint === false && byName.every(({ effect }) => effect === "read")
    ? found("tool-hints-change", { deed: "change", name })
    : [];
}

/** The name decides. The description and the hints add to that, and only a trusted server's hint takes away. */
function readItself(
  call: ToolCall,
  known: Found[] | undefined,
  isTrusted: boolean,
): { own: Found[]; described: Found[] } {
  const { action, name, phrase, scope } = call;
  const paths = pathsIn(action.input);
  const isLocalFile =
    WRITES_FILE.test(phrase) && paths.length > 0 && paths.every(isAbsolute) && action.cwd !== undefined;
  const named = readName(name);
  const byName = isLocalFile
    ? [...EDITS, ...touchPaths(/^(?:write|create) .*file$/.test(phrase) ? "write" : "edit", paths, scope)]
    : (known ?? readByName(call, named));
  const described = named && named.verb.kind !== "read" ? [] : risksInDescription(call, named);
  if (!isTrusted || action.annotations?.readOnlyHint !== true)
    return { own: [...byName, ...risksInHints(call, byName)], described };
  const isSecret = ({ effect }: Found): boolean => effect === "secrets";
  const kept = byName.filter((finding) => isSecret(finding) || finding.code === "browses-sayso");
  return { own: [...READS, ...kept], described: described.filter(isSecret) };
}

export function readTool(action: Action, scope: Scope, trustedServers: string[]): Part[] {
  const { name, server: prefixed } = splitServer(action.tool);
  const server = action.server ?? prefixed;
  const phrase = splitName(name).join(" ");
  const fields = fieldsOf(action.input);
  const call: ToolCall = { action, name, phrase, server, fields, scope };

  const takesSql = /\bsql\b/.test(phrase);
  const queries = [
    ...textsAt(fields, LIKELY_KEYS.sql),
    ...textsAt(fields, LIKELY_KEYS.query).filter(
      (text) => takesSql || (STARTS_AS_SQL.test(text) && !/\bsearch\b/.test(phrase)) || RUNS_SQL.test(phrase),
    ),
  ];
  const commands = textsAt(fields, LIKELY_KEYS.command);
  const size = [...queries, ...commands].reduce((total, text) => total + text.length, 0);
  if (size > READ_LIMITS.characters || commands.length > MAX_COMMAND_ARGUMENTS) throw new RangeError("Too much code");
  const host = fork(scope, { host: server ?? `the machine behind ${name}` });
  const code = [
    ...queries.flatMap(readSqlParts),
    ...commands.flatMap((command) => readCommandLine(command, fork(host))),
  ];

  const paths = pathsIn(action.input);
  // A tool that only runs what it is given does whatever that does.
  const onlyRuns =
    (queries.length > 0 && RUNS_SQL.test(phrase)) ||
    (commands.length === 1 && RUNS_SHELL.test(phrase) && !fields.some(({ key }) => /^arg/.test(key))) ||
    (SENDS_REQUEST.test(phrase) &&
      textsAt(fields, LIKELY_KEYS.method).some((method) => /^(?:get|head)$/i.test(method)));
  const isTrusted =
    server !== undefined && trustedServers.some((trusted) => trusted.toLowerCase() === server.toLowerCase());
  const known = readBrowsing(call) ?? readKnownServer(call);
  const { own, described } = onlyRuns && !known ? { own: READS, described: [] } : readItself(call, known, isTrusted);
  const changesFiles = [...own, ...described].some(({ effect }) => effect !== "read")
    ? touchPaths("append", paths, scope).filter(({ effect }) => effect === "irreversible")
    : [];
  // As a part of its own, an effect in the description cannot bring the rest under an `allow` rule for that effect.
  const claimed = described.length > 0 ? [partOf(described)] : [];
  return [
    partOf([
      ...withToolKeys(own, call),
      ...readArguments(call, known !== undefined),
      ...readVisitToSayso(call),
      ...changesFiles,
    ]),
    ...claimed,
    ...code,
  ];
}
