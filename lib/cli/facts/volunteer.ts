// What a call that looks routine would otherwise hide: a path that is a link, and a file that it would replace. The
// words are picked roughly, since the judge decides what each means.
import { basename, join, resolve } from "node:path";
import type { Fact } from "@/lib/contract/facts";
import type { Action } from "@/lib/contract/request";
import { textsIn } from "@/lib/core/tool-inputs";
import { passesNoLink, placeOf, statOf, type Surroundings } from "./places";

const MOST_CHARACTERS = 128 * 1024;
const MOST_NAMES = 64;
const MOST_FOLDERS = 4;
const MOST_FACTS = 32;
const LONGEST_PATH = 1000;
const WORD = String.raw`(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([^\s;&|<>()"'=]+))`;
const WORDS = new RegExp(WORD, "g");
const REDIRECTED = new RegExp(String.raw`>\|? {0,9}${WORD}`, "g");
const ENTERED = new RegExp(String.raw`\bcd {1,9}${WORD}`, "g");
const COPYING = /\b(?:cp|mv|tee) ([^;&|<>\n]+)/g;
const PATCHED = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.+)$/gm;

interface Names {
  named: string[];
  replaced: string[];
  entered: string[];
}

function wordsIn(text: string, pattern = WORDS): string[] {
  const words = new Set<string>();
  for (const [, double, single, bare] of text.matchAll(pattern))
    if (words.add(double ?? single ?? bare ?? "").size >= MOST_NAMES) break;
  return [...words];
}

function namesInCommand(command: string): Names {
  const copied = [...command.matchAll(COPYING)].slice(0, MOST_NAMES).flatMap(([, line = ""]) => {
    const words = wordsIn(line);
    return [...words, ...words.map((word) => join(words.at(-1) ?? "", basename(word)))];
  });
  return {
    named: wordsIn(command),
    // Compiling a pattern costs more than the rest, and most commands need neither of these.
    replaced: command.includes(">") ? [...wordsIn(command, REDIRECTED), ...copied] : copied,
    entered: command.includes("cd ") ? wordsIn(command, ENTERED) : [],
  };
}

function namesInPatch(patch: string): Names | undefined {
  const headers = patch.includes("*** ") ? [...patch.matchAll(PATCHED)] : [];
  const patched = (which: RegExp): string[] =>
    headers.flatMap(([, change = "", path = ""]) => (which.test(change) ? path.trim() : []));
  return headers.length > 0 ? { named: patched(/./), replaced: patched(/Add|Move/), entered: [] } : undefined;
}

function namesIn({ input }: Action): Names {
  const files = textsIn(input, "file", "files");
  const written = textsIn(input, "content").length > 0 ? files : [];
  const command = textsIn(input, "command").join(" ").slice(0, MOST_CHARACTERS);
  const names = namesInPatch(textsIn(input, "patch").join("\n")) ?? (command ? namesInCommand(command) : undefined);
  const { named = [], replaced = [], entered = [] } = names ?? {};
  return { named: [...files, ...named], replaced: [...written, ...replaced], entered };
}

function factAbout(path: string, mayBeReplaced: boolean, surroundings: Surroundings): Fact[] {
  try {
    if (!mayBeReplaced && passesNoLink(path)) return [];
    const place = placeOf(path, surroundings);
    const isAtRisk = mayBeReplaced && place.is === "file" && statOf(path)?.size !== 0;
    return isAtRisk || (place.leadsTo !== undefined && place.leadsTo.length <= LONGEST_PATH)
      ? [{ about: "path", path, ...place }]
      : [];
  } catch {
    return [];
  }
}

export function volunteer(action: Action, surroundings: Surroundings): Fact[] {
  const { named, replaced, entered } = namesIn(action);
  const start = resolve(surroundings.cwd, ...textsIn(action.input, "workingFolder"));
  const folders = [start, ...entered.map((name) => resolve(start, name))].slice(0, MOST_FOLDERS);
  const pathsOf = (names: string[]): string[] =>
    names.slice(0, MOST_NAMES).flatMap((name) => folders.map((folder) => resolve(folder, name)));
  const atRisk = new Set(pathsOf(replaced));
  return [...new Set([...atRisk, ...folders, ...pathsOf(named)])]
    .filter((path) => path.length <= LONGEST_PATH && path.isWellFormed() && !/^\/(?:dev|proc)\//.test(path))
    .flatMap((path) => factAbout(path, atRisk.has(path), surroundings))
    .slice(0, MOST_FACTS);
}
