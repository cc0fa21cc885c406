// The local files that a script may load.
import { posix } from "node:path";
import { modulesOfApps } from "@/lib/core/actions/code/python/django";
import { importsOf, statementsOf } from "@/lib/core/actions/code/python/statements";
import { tokenizePython } from "@/lib/core/actions/code/python/tokenize";
import { GUARDED_MODULES, LIBRARIES } from "@/lib/core/actions/code/python/vocabulary";
import { UnclearCode } from "@/lib/core/actions/code/tokens";
import { isStandardModule } from "@/lib/core/actions/facts/python-modules";
import type { Language } from "./inline-code";

/** The languages whose files are read, and not only their one-liners. */
export type ScriptLanguage = Extract<Language, "python" | "javascript">;

export interface Loaded {
  /** As the script names it. */
  module: string;
  paths: string[];
  /** Such a file is all that the name loads, unlike a part of a package. */
  isOwnFile: boolean;
  /**
   * Whether a client is asked for it. Asking for all that a project's modules load would take in the whole project.
   * - `if-in-folder`: if the folder of its package is there
   * - `if-no-other`: if the name has led to no file so far
   */
  lookUp: "on-disk" | "in-history" | "if-in-folder" | "if-no-other";
  /** The start of a package that Sayso knows by name. Where it is found, the project is that library. */
  isLibrary?: boolean;
  /** A part of such a package, or a standard module. */
  isOfLibrary?: boolean;
}

const MOST_MODULES = 200;
const MOST_PACKAGES = 20;
const OTHER_ENDINGS = [".ts", ".tsx", "/index.js", "/index.ts"];
const RELATIVE_MODULE = /(?<=\b(?:require\(|from|import\(?)\s{0,20}["'])\.\.?\/[^"'\n]{1,300}(?=["'])/g;

/** Each with the packages that hold it, and a relative one with its dots. Code that cannot be split is asked about anyway. */
function pythonModules(text: string): string[] {
  try {
    const tokens = tokenizePython(text);
    const imported = statementsOf(tokens).flatMap((statement) => {
      const start = statement.slice(1, MOST_PACKAGES).map((token) => token.text);
      const dots = /^\.*/.exec(start.join(""))?.[0] ?? "";
      return (importsOf(statement) ?? []).flatMap(({ loads }) => {
        const parts = loads.split(".", MOST_PACKAGES).filter((part) => /^\w+$/.test(part));
        return parts.map((_part, at) => dots + parts.slice(0, at + 1).join("."));
      });
    });
    return [...imported, ...modulesOfApps(tokens)];
  } catch (error) {
    if (error instanceof UnclearCode) return [];
    throw error;
  }
}

/** Python looks for a module beside the script that was started, and for a relative one from the file that names it. */
function loadedByPython(module: string, file: string, script: string): Loaded[] {
  const name = module.replace(/^\.+/, "");
  const up = "../".repeat(module.length - name.length);
  const path = posix.join(up ? file : posix.dirname(script), up, ...name.split("."));
  const [top = ""] = module.split(".");
  const isPart = module.includes(".");
  const isLibrary = LIBRARIES.has(top) || GUARDED_MODULES.has(top);
  // The client checks for a standard module's name with the script itself.
  const isElsewhere = isStandardModule(top) || (isPart && (isLibrary || file !== script));
  const isOfLibrary = isStandardModule(top) || (isPart && isLibrary);
  const lookUp = isElsewhere ? "in-history" : isPart ? "if-in-folder" : "on-disk";
  return [
    { module, paths: [`${path}.py`], isOwnFile: !isPart, lookUp, isOfLibrary },
    { module, paths: [`${path}/__init__.py`], isOwnFile: false, lookUp, isLibrary, isOfLibrary },
  ];
}

function loadedByJavaScript(module: string, file: string, script: string): Loaded[] {
  if (module.endsWith(".json")) return [];
  const path = posix.resolve(posix.dirname(file), module);
  const hasEnding = /\.[cm]?[jt]sx?$/.test(module);
  // Node first tries the name as it stands.
  const own: Loaded = { module, paths: hasEnding ? [path] : [path, `${path}.js`], isOwnFile: true, lookUp: "on-disk" };
  // TypeScript writes `./a.js` for `./a.ts`.
  const others = hasEnding
    ? [path.replace(/j(sx?)$/, "t$1")].filter((other) => other !== path)
    : OTHER_ENDINGS.map((ending) => path + ending);
  const lookUp = file !== script ? "in-history" : /\.[cm]?tsx?$/.test(file) ? "on-disk" : "if-no-other";
  return [own, { module, paths: others, isOwnFile: false, lookUp }];
}

/** `file` holds the text, and `script` is the one that was started. */
export function loadedBy(language: ScriptLanguage, text: string, file: string, script: string): Loaded[] {
  const modules = new Set(language === "python" ? pythonModules(text) : (text.match(RELATIVE_MODULE) ?? []));
  if (modules.size > MOST_MODULES) throw new RangeError("Too many modules");
  const resolve = language === "python" ? loadedByPython : loadedByJavaScript;
  return [...modules].flatMap((module) => resolve(module, file, script));
}

/** Puts a module that only computes in the place of each of these, whose own texts are read. */
export function withoutLoading(text: string, modules: string[]): string {
  return modules.length === 0
    ? text
    : text.replace(RELATIVE_MODULE, (name) => (modules.includes(name) ? "util" : name));
}
