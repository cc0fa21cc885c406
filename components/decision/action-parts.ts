import { diffArrays } from "diff";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { holdsMask } from "@/lib/contract/mask";
import type { Action } from "@/lib/contract/request";
import { codeIn, firstText, hasRole, PATCH_TOOL, REPLACEMENT_KEYS } from "@/lib/core/tool-inputs";

export interface DiffBlock {
  change: "added" | "removed" | "same";
  text: string;
}

/** Every key of an action's input lands in exactly one part, so nothing that will run is left off the card. */
export type ActionPart =
  { kind: "code"; text: string } | { kind: "diff"; blocks: DiffBlock[] } | { kind: "field"; name: string; value: Json };

const MAX_CHANGED_LINES = 500;

function isReplacement(edit: Json): edit is JsonObject {
  return isJsonObject(edit) && REPLACEMENT_KEYS.some((keys) => keys.every((key) => typeof edit[key] === "string"));
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Two secrets look alike once masked, so a line that holds a mask is never drawn as unchanged. */
function isSameLine(before: string, after: string): boolean {
  return before === after && !holdsMask(before);
}

function diffOf(before: string, after: string): DiffBlock[] {
  const changes = diffArrays(linesOf(before), linesOf(after), {
    comparator: isSameLine,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!changes) {
    return [
      { change: "removed", text: before },
      { change: "added", text: after },
    ];
  }
  return changes.map(({ added, removed, value }) => ({
    change: added ? "added" : removed ? "removed" : "same",
    text: value.join(""),
  }));
}

export function blocksOfPatch(patch: string): DiffBlock[] {
  const runs = patch.match(/(?:\+[^\n]*\n?)+|(?:-[^\n]*\n?)+|[^\n]+\n?|\n/g) ?? [];
  return runs.map((run) => ({
    change: run.startsWith("+") ? "added" : run.startsWith("-") ? "removed" : "same",
    text: run.replace(/(^|\n)[-+ ]/g, "$1"),
  }));
}

function partsOfEntry(name: string, value: Json, input: JsonObject, tool: string): ActionPart[] {
  if (hasRole(name, "edits") && Array.isArray(value) && value.length > 0 && value.every(isReplacement)) {
    return value.flatMap((edit) => partsOfInput(edit, tool));
  }
  if (typeof value !== "string") return [{ kind: "field", name, value }];

  for (const [oldKey, newKey] of REPLACEMENT_KEYS) {
    const [before, after] = [input[oldKey], input[newKey]];
    if (typeof before !== "string" || typeof after !== "string") continue;
    if (name === oldKey) return [{ kind: "diff", blocks: diffOf(before, after) }];
    if (name === newKey) return [];
  }
  if (PATCH_TOOL.test(tool) && value.startsWith("*** Begin Patch"))
    return [{ kind: "diff", blocks: blocksOfPatch(value) }];
  if (value !== "" && hasRole(name, "content") && firstText(input, "file")) {
    return [{ kind: "diff", blocks: [{ change: "added", text: value }] }];
  }
  const isCode = name === codeIn(tool, input)?.key;
  return [isCode ? { kind: "code", text: value } : { kind: "field", name, value }];
}

function partsOfInput(input: JsonObject, tool: string): ActionPart[] {
  const pathsFirst = Object.entries(input).toSorted(
    ([a], [b]) => Number(hasRole(b, "file")) - Number(hasRole(a, "file")),
  );
  return pathsFirst.flatMap(([name, value]) => partsOfEntry(name, value, input, tool));
}

export function partsOf({ tool, input }: Action): ActionPart[] {
  return partsOfInput(input, tool);
}

/** Whether some of the action may lie below the first screen of a phone. */
export function isLongAction({ input }: Action): boolean {
  const text = JSON.stringify(input, null, 1);
  return text.length > 320 || text.split(/\n|\\n/).length > 10;
}
