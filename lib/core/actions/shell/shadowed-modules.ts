// Python takes a file beside its script for the standard module of that name, even where only another module asks for it.
import { posix } from "node:path";
import { STANDARD_MODULES } from "@/lib/core/actions/facts/python-modules";
import { isAtOrUnder, keyOf } from "@/lib/core/actions/file-changes";
import { type Found, found } from "@/lib/core/actions/findings";
import type { Scope } from "./scope";

const MODULE = /^\/(\w+)((?:\/__init__)?\.(?:pyc?|(?:[\w-]+\.)?(?:so|pyd)))?$/;

/** `folder` is where Python looks first: the script's, or for inline code the one that it runs in. */
export function readShadowedModules(code: string, folder: string, scope: Scope): Found[] {
  if (!code.includes("import")) return [];
  const start = keyOf(folder);
  const moduleAt = (key: string): (string | undefined)[] =>
    (isAtOrUnder(key, start) && MODULE.exec(key.slice(start.length))) || [];
  return scope.history
    .filesWhere((key) => STANDARD_MODULES.has(moduleAt(key)[1] ?? ""))
    .flatMap((path) => {
      const fact = scope.history.fileAt(path, scope);
      // Without an ending it matters only as a package that was put there whole.
      const isModule = moduleAt(keyOf(path))[2] !== undefined || (fact?.changed && !fact.made);
      return fact && isModule ? found("runs-unread-script", { path: posix.relative(folder, path) }) : [];
    });
}
