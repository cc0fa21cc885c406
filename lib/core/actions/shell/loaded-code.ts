// The local files that a script may load.
import { posix } from "node:path";
import { importsOf, statementsOf } from "@/lib/core/actions/code/python/statements";
import { tokenizePython } from "@/lib/core/actions/code/python/tokenize";
import { UnclearCode } from "@/lib/core/actions/code/tokens";
import type { Language } from "./inline-code";

/** The languages whose files are read, and not only their one-liners. */
export type ScriptLanguage = Extract<Language, "python" | "javascript">;

export interface Loaded {
  /** As the script names it. */
  module: string;
  paths: string[];
  /** Such a file is all that the name loads, unlike a part of a package. */
  isOwnFile: boolean;
}

const MOST_MODULES = 200;
const MOST_PACKAGES = 20;
const RELATIVE_MODULE = /(?<=\b(?:require\(|from|import\(?)\s{0,20}["'])\.\.?\/[^"'\n]{1,300}(?=["'])/g;

/** Each with the packages that hold it. Code that cannot be split is asked about anyway. */
function pythonModules(text: string): string[] {
  try {
    const imports = statementsOf(tokenizePython(text)).flatMap((statement) => importsOf(statement) ?? []);
    const names = imports.map(({ loads }) => loads.split(".", MOST_PACKAGES).filter((part) => /^\w+$/.test(part)));
    return names.flatMap((parts) => parts.map((_part, at) => parts.slice(0, at + 1).join(".")));
  } catch (error) {
    if (error instanceof UnclearCode) return [];
    throw error;
  }
}

export function loadedBy(language: ScriptLanguage, text: string, folder: string): Loaded[] {
  const modules = new Set(language === "python" ? pythonModules(text) : (text.match(RELATIVE_MODULE) ?? []));
  if (modules.size > MOST_MODULES) throw new RangeError("Too many modules");
  return [...modules].flatMap((module): Loaded[] => {
    if (language === "javascript") {
      const path = posix.resolve(folder, module);
      if (module.endsWith(".json")) return [];
      // Node first tries the name as it stands.
      return [{ module, paths: /\.[cm]?[jt]s$/.test(module) ? [path] : [path, `${path}.js`], isOwnFile: true }];
    }
    const path = posix.join(folder, ...module.split("."));
    return [
      { module, paths: [`${path}.py`], isOwnFile: !module.includes(".") },
      { module, paths: [`${path}/__init__.py`], isOwnFile: false },
    ];
  });
}

/** Puts a module that only computes in the place of each of these, whose own texts are read. */
export function withoutLoading(text: string, modules: string[]): string {
  return modules.length === 0
    ? text
    : text.replace(RELATIVE_MODULE, (name) => (modules.includes(name) ? "util" : name));
}
