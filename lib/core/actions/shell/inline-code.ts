import { CodeReading } from "@/lib/core/actions/code/code-reading";
import { readJavaScript } from "@/lib/core/actions/code/javascript/read-javascript";
import { readPerl } from "@/lib/core/actions/code/one-liners/perl";
import { readPhp } from "@/lib/core/actions/code/one-liners/php";
import { readRuby } from "@/lib/core/actions/code/one-liners/ruby";
import { readPython } from "@/lib/core/actions/code/python/read-python";
import { UnclearCode } from "@/lib/core/actions/code/tokens";
import type { Surroundings } from "@/lib/core/actions/code/values";
import { isRoutine } from "@/lib/core/actions/effects";
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { unlessToOwnServer } from "@/lib/core/actions/loopback/own-servers";
import { anyRow } from "@/lib/core/actions/pattern-table";
import { readRequest } from "@/lib/core/actions/web";
import type { ProgramCall } from "./program-call";
import { touchAll } from "./behaviours";
import { DELETES, OPENS_A_SHELL } from "./inline-vocabulary";
import { type Arg, fork, literal, type Scope } from "./scope";

export type Language = "python" | "javascript" | "perl" | "ruby" | "php";

const LANGUAGES: Record<Language, { name: string; read(text: string, surroundings: Surroundings): CodeReading }> = {
  python: { name: "Python", read: readPython },
  javascript: { name: "JavaScript", read: readJavaScript },
  perl: { name: "Perl", read: readPerl },
  ruby: { name: "Ruby", read: readRuby },
  php: { name: "PHP", read: readPhp },
};

const DELETING = anyRow(DELETES);
const OPENING_A_SHELL = anyRow(OPENS_A_SHELL);
const QUOTED_PATH = /["'`]([\w./~*-]{0,200}[./][\w./~*-]{1,200})["'`]/g;

function follow(
  language: Language,
  text: string,
  { folders, site }: Scope,
  ownModules?: ReadonlySet<string>,
): CodeReading {
  const folder = folders.length === 1 ? (folders[0] ?? undefined) : undefined;
  try {
    if (text.length <= READ_LIMITS.characters)
      return LANGUAGES[language].read(text, { folder, home: site.home, ownModules });
  } catch (error) {
    if (!(error instanceof UnclearCode)) throw error;
  }
  const unread = new CodeReading();
  unread.doubt();
  return unread;
}

/** Code may start its programs in any order, and any of them after it has written its files. */
function readCommands({ run, scope, stdin }: ProgramCall, commands: string[][], text: string): Found[] {
  if (commands.length === 0) return [];
  const isSpoiled = scope.history.watch();
  for (const words of commands) {
    const line = text.split("\n").find((one) => /\[["']/.test(one) && words.every((word) => one.includes(word)));
    run.spend(text.length);
    run.within(line?.trim() ?? words.join(" "), () => run.command(words.map(literal), fork(scope), stdin));
  }
  return isSpoiled() ? found("runs-changing-file") : [];
}

/**
 * Judges code from a command line, or the whole text of a script. It is routine if it only computes, prints, and
 * touches files, starts programs or sends requests that a shell command could as routinely. A module that is not on a list, the project's own
 * included, is code that Sayso cannot see.
 */
export function readInlineCode(
  call: ProgramCall,
  language: Language,
  code: Arg | undefined,
  ownModules?: ReadonlySet<string>,
): Found[] {
  const { name } = LANGUAGES[language];
  const unknown = found("runs-inline-code", { language: name });
  if (!code) return unknown;
  const { files, commands, requests, isComplete } = follow(language, code.text, call.scope, ownModules);
  const text = code.text.normalize("NFKC").replaceAll("\\\n", " ");
  // Any function of a library may read the file that it is given.
  const named = new Set([...text.matchAll(QUOTED_PATH)].map(([, path = ""]) => path));
  call.run.spend(files.reduce((total, { path }) => total + path.length, 0));
  const touched = files.map(({ access, path }) => ({ access, findings: touchAll(access, [literal(path)], call) }));
  const isFollowed = isComplete && code.known;
  const deletes = isFollowed
    ? touched.some(
        ({ access, findings }) => access.startsWith("delete") && !findings.every(({ effect }) => isRoutine(effect)),
      )
    : DELETING.test(text);
  return [
    ...touched.flatMap(({ findings }) => findings),
    ...(isFollowed ? readCommands(call, commands, code.text) : []),
    ...requests.flatMap((request) => unlessToOwnServer(readRequest(request), request.url, call.scope)),
    ...(deletes ? found("inline-code-deletes", { language: name }) : []),
    ...(isFollowed ? READS : unknown),
    ...touchAll("read", [...named].map(literal), call),
    ...(!isFollowed && OPENING_A_SHELL.test(text)
      ? worded("opens-session", `Runs ${name} code that starts a shell.`, { opensShell: true })
      : []),
  ];
}
