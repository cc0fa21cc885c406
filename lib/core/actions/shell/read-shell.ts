import { found } from "@/lib/core/actions/findings";
import { partOf } from "@/lib/core/actions/parts";
import type { Part } from "@/lib/core/actions/types";
import type { Shell } from "./program-call";
import { literal, type Scope } from "./scope";
import { ShellWalk } from "./walk";

/** One part for each command that the line would run. */
export function readShell(source: string, scope: Scope, shell: Shell = "bash", walk = new ShellWalk(source)): Part[] {
  walk.history.continueFrom(scope.history);
  try {
    walk.line(literal(source.replace(/^\uFEFF/, "")), { ...scope, history: walk.history }, shell);
    return walk.parts;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // What was found before the limit still counts.
    return [...walk.parts, partOf(found("too-large"))];
  }
}
