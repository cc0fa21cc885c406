// Calls that reach outside the process in a way that their arguments spell out.
import type { CodeReading } from "@/lib/core/actions/code/code-reading";
import { inside, listed, plainString, type Token } from "@/lib/core/actions/code/tokens";
import type { Values } from "@/lib/core/actions/code/values";
import { wordsOf } from "@/lib/core/actions/word-set";
import type { Names } from "./names";
import type { Arguments } from "./statements";

interface Call {
  given: Arguments;
  names: Names;
  reading: CodeReading;
}

interface Callee {
  /** With more arguments than these, or with others, it may do something else. */
  positional: number;
  named?: string;
  read(call: Call): void;
}

function wordOf(expression: Token[], names: Names): Values {
  const dotted = expression.every(({ kind }) => kind !== "string") && expression.map(({ text }) => text).join("");
  return dotted && names.qualified(dotted.split(".")) === "sys.executable" ? ["python"] : names.valuesOf(expression);
}

const startsProgram: Callee = {
  positional: 1,
  named: "check capture_output text timeout stdout stderr encoding universal_newlines",
  read({ given, names, reading }) {
    const [list, ...others] = given.at(0) ?? [];
    const words = others.length === 0 ? listed(inside(list, "[") ?? []) : [];
    reading.run(words.map((word) => wordOf(word, names)));
  },
};

function sends(method: string, named: string): Callee {
  return {
    positional: 1,
    named: `timeout ${named}`,
    read: ({ given, names, reading }) => reading.request(method, names.valuesOf(given.at(0))),
  };
}

/** It is what `sphinx-build` calls. */
const buildsDocs: Callee = {
  positional: 5,
  named: "srcdir confdir outdir doctreedir buildername status warning freshenv verbosity",
  read({ given, names, reading }) {
    const folders = wordsOf("srcdir confdir outdir doctreedir").map((key, at) => names.valuesOf(given.at(at, key)));
    const [source, settings, output, trees] = folders;
    reading.run([["sphinx-build"], ["-c"], settings, ["-d"], trees, source, output]);
  },
};

const CALLEES = new Map<string, Callee>([
  ...wordsOf("run call check_call check_output").map((name): [string, Callee] => [`subprocess.${name}`, startsProgram]),
  ["urllib.request.urlopen", sends("GET", "")],
  ...wordsOf("requests httpx").flatMap((module) =>
    wordsOf("get head post put patch delete").map((method): [string, Callee] => [
      `${module}.${method}`,
      sends(method, /^(?:get|head)$/.test(method) ? "" : "json data"),
    ]),
  ),
  ["sphinx.application.Sphinx", buildsDocs],
  [
    "zipfile.ZipFile",
    { positional: 1, read: ({ given, names, reading }) => reading.touch("read", names.valuesOf(given.at(0))) },
  ],
]);

export function isFollowedCallee(qualified: string): boolean {
  return CALLEES.has(qualified);
}

/** `given` is absent where the callee is only named, and could then be called with anything. */
export function readCall(qualified: string, given: Arguments | undefined, names: Names, reading: CodeReading): void {
  const callee = CALLEES.get(qualified);
  const named = wordsOf(callee?.named ?? "");
  if (!callee || !given || given.positional.length > callee.positional) return reading.doubt();
  reading.doubtUnless([...given.named.keys()].every((key) => named.includes(key)));
  callee.read({ given, names, reading });
}

/** `plot.save("a.png")` writes a picture, where `model.save()` writes a row. */
export function namesPicture(given: Arguments): boolean {
  return given.positional.length === 1 && /\.(?:png|jpe?g|gif|svg|pdf|webp)$/.test(plainString(given.at(0)) ?? "");
}
