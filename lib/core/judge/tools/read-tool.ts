import type { Action } from "@/lib/contract/request";
import { EDITS, type Found, found, partOf, READ_LIMITS, READS } from "@/lib/core/judge/findings";
import { isAbsolute } from "@/lib/core/judge/paths";
import { readShell } from "@/lib/core/judge/shell/read-shell";
import { fork, type Scope } from "@/lib/core/judge/shell/scope";
import { readStatements } from "@/lib/core/judge/sql/read-sql";
import type { Part } from "@/lib/core/judge/types";
import { readRequest } from "@/lib/core/judge/web";
import { splitName } from "@/lib/core/judge/word-set";
import { brief } from "@/lib/core/judge/wording";
import { fieldsOf, pathsIn, textsAt } from "./arguments";
import { touchPaths } from "./built-in";
import { describeChange, readByName, type ToolCall } from "./by-name";
import { readName, splitServer } from "./tool-name";

const MAX_COMMAND_ARGUMENTS = 20;
const STARTS_AS_SQL =
  /^[\s(]*(?:--|\/\*|(?:select|with|explain|show|pragma|begin)\s|insert\s+into|update\s+\S+\s+set|delete\s+from|(?:drop|create|alter)\s+(?:table|database|schema|index|view|user|role)|truncate\s)/i;
const RUNS_SQL =
  /^(?:\w+ )?(?:(?:run|execute|exec|read|write) )?(?:sql|query)(?: (?:query|sql|database|db|statement|transaction))?$/;
const RUNS_SHELL =
  /^(?:\w+ )?(?:(?:run|execute|exec) (?:shell |terminal |bash |in )?(?:command|cmd|shell|terminal|bash)|shell|bash|exec)$/;
const SENDS_REQUEST = /^(?:(?:make|send) )?(?:(?:http|api|web|rest) )?(?:request|call|fetch|http)$/;
const WRITES_FILE = /^(?:(?:write|edit|create|append)(?: text)? file|create directory)$/;

/** Risks that the arguments add, whatever the tool is called. */
function readArguments(call: ToolCall): Found[] {
  const { fields, scope } = call;
  const operations = textsAt(fields, /^(?:action|operation|op|method|verb)$/).flatMap((operation) => {
    const reading = operation.length < 60 ? readName(operation) : undefined;
    return reading && reading.verb.kind !== "read" && !/^(?:post|put|patch)$/i.test(operation)
      ? describeChange(call, {
          ...reading,
          nouns: reading.nouns.length > 0 ? reading.nouns : (readName(call.name)?.nouns ?? splitName(call.name)),
        })
      : [];
  });
  const [url] = textsAt(fields, /^(?:url|uri|endpoint)$/);
  const method = textsAt(fields, /^(?:http_)?method$/).find((text) => /^\s*(?:post|put|patch|delete)\s*$/i.test(text));
  const request =
    method !== undefined || url?.startsWith("http") ? readRequest({ method: method ?? "GET", url: url ?? "" }) : [];
  const mutates = textsAt(fields, /^(?:query|graphql)$/).some((text) =>
    /(?:^|\})\s{0,20}mutation\b[\s\w]{0,100}[({]/m.test(text),
  );
  const paths = textsAt(fields, /(?:^|_)(?:paths?|file|filename|source|destination)$/).filter(
    (path) => path.length < 1024,
  );
  return [
    ...operations,
    ...request,
    ...(mutates ? found("external", "Sends a GraphQL change.") : []),
    ...touchPaths("read", paths, scope),
  ];
}

export function readSqlParts(sql: string): Part[] {
  return readStatements(sql).map(({ text, findings }) =>
    text === undefined ? { ...partOf(findings), unread: true } : partOf(findings, { command: text }),
  );
}

/** A server's hints can always add a risk, and they vouch for a tool only if the project trusts that server. */
function applyAnnotations(findings: Found[], { action, name }: ToolCall, isTrusted: boolean): Found[] {
  const { readOnlyHint, destructiveHint } = action.annotations ?? {};
  if (readOnlyHint === true)
    return isTrusted ? [...READS, ...findings.filter(({ effect }) => effect === "secrets")] : findings;
  const looksHarmless = findings.every(({ effect }) => effect === "read");
  if (
    destructiveHint === true &&
    findings.every(({ effect }) => effect !== "local_edit" && effect !== "destructive" && effect !== "money")
  ) {
    return [
      ...findings,
      ...found("destructive", `Uses ${brief(name)}, which its server says can delete or overwrite data.`),
    ];
  }
  return readOnlyHint === false && looksHarmless
    ? found("external", `Uses ${brief(name)}, which its server says makes changes.`)
    : findings;
}

export function readTool(action: Action, scope: Scope, trustedServers: string[]): Part[] {
  const { name, server: prefixed } = splitServer(action.tool);
  const server = action.server ?? prefixed;
  const phrase = splitName(name).join(" ");
  const fields = fieldsOf(action.input);
  const call: ToolCall = { action, name, phrase, server, fields, scope };

  const takesSql = /\bsql\b/.test(phrase);
  const queries = [
    ...textsAt(fields, /(?:^|_)sql(?:_|$)/),
    ...textsAt(fields, /^(?:query|queries|statements?)$/).filter(
      (text) => takesSql || (STARTS_AS_SQL.test(text) && !/\bsearch\b/.test(phrase)) || RUNS_SQL.test(phrase),
    ),
  ];
  const commands = textsAt(fields, /^(?:command|commands|cmd|shell_command)$/);
  const size = [...queries, ...commands].reduce((total, text) => total + text.length, 0);
  if (size > READ_LIMITS.characters || commands.length > MAX_COMMAND_ARGUMENTS) throw new RangeError("Too much code");
  const host = fork(scope, { host: server ?? `the machine behind ${name}` });
  const code = [...queries.flatMap(readSqlParts), ...commands.flatMap((command) => readShell(command, fork(host)))];

  const paths = pathsIn(action.input);
  const isLocalFile =
    WRITES_FILE.test(phrase) && paths.length > 0 && paths.every(isAbsolute) && action.cwd !== undefined;
  // A tool that only runs what it is given does whatever that does.
  const onlyRuns =
    (queries.length > 0 && RUNS_SQL.test(phrase)) ||
    (commands.length === 1 && RUNS_SHELL.test(phrase) && !fields.some(({ key }) => /^arg/.test(key))) ||
    (SENDS_REQUEST.test(phrase) &&
      textsAt(fields, /^(?:http_)?method$/).some((method) => /^(?:get|head)$/i.test(method)));
  const byName = isLocalFile ? [...EDITS, ...touchPaths("write", paths, scope)] : onlyRuns ? READS : readByName(call);
  const isTrusted =
    server !== undefined && trustedServers.some((trusted) => trusted.toLowerCase() === server.toLowerCase());
  const own = onlyRuns ? byName : applyAnnotations(byName, call, isTrusted);
  const changesFiles = own.some(({ effect }) => effect !== "read")
    ? touchPaths("append", paths, scope).filter(({ effect }) => effect === "irreversible")
    : [];
  return [partOf([...own, ...readArguments(call), ...changesFiles]), ...code];
}
