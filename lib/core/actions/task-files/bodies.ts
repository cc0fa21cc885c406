// The commands that a task file gives a task. Undefined means that they cannot be told.
import { parse as parseToml } from "smol-toml";
import type { Replacement } from "@/lib/contract/events/runs";
import { isJsonObject, type Json } from "@/lib/contract/json";
import type { TaskRunner } from "./names";

export interface Task {
  commands: string[];
  /** The tasks that run with it. */
  needs: string[];
}

/** Null stands for a task that is defined in a way that cannot be followed. */
export type Tasks = Map<string, Task | null>;

function parsed(parse: (text: string) => unknown, text: string): Json {
  try {
    return parse(text) as Json;
  } catch {
    return null;
  }
}

function packageScripts(text: string): Tasks | undefined {
  const file = parsed(JSON.parse, text);
  const scripts = isJsonObject(file) ? (file.scripts ?? {}) : null;
  if (!isJsonObject(scripts)) return undefined;
  return new Map(
    Object.entries(scripts).map(([name, body]) => [
      name,
      typeof body === "string" ? { commands: [body], needs: [] } : null,
    ]),
  );
}

function textList(value: Json | undefined): string[] | undefined {
  const list = value === undefined ? [] : Array.isArray(value) ? value : [value];
  return list.every((item) => typeof item === "string") ? list : undefined;
}

function miseTask(task: Json): Task | null {
  const {
    run,
    depends,
    description: _description,
    ...others
  } = isJsonObject(task) ? task : { run: task, depends: [], description: "" };
  const [commands, needs] = [textList(run), textList(depends)];
  const isPlain = Object.keys(others).length === 0 && commands?.every((command) => !/\{[{%]|^\s*#!/.test(command));
  return commands && needs && isPlain ? { commands, needs } : null;
}

function miseTasks(text: string): Tasks | undefined {
  const file = parsed(parseToml, text);
  if (!isJsonObject(file) || Object.keys(file).some((key) => key !== "tasks" && key !== "tools")) return undefined;
  const { tasks = {} } = file;
  return isJsonObject(tasks) ? new Map(Object.entries(tasks).map(([name, task]) => [name, miseTask(task)])) : undefined;
}

const RULE = /^([\w./-]+):(?!=)([\w./ \t-]*)(?:#[^\0]*)?$/;
const SETTING = /^([A-Za-z]\w*)[ \t]*:?=[ \t]*([\w./ =,:@+-]*)$/;
/** The environment may give it another value, so a task that uses it cannot be followed. */
const DEFAULT_SETTING = /^([A-Za-z]\w*)[ \t]*\?=[\w./ \t=,:@+-]*$/;
/** These change how every recipe is run. */
const SPECIAL_SETTING = /^(?:SHELL|PATH|VPATH|MAKE\w*|GNUMAKEFLAGS)$/;

/** For make and just, where a file holds only plain rules and settings. Any other line could change any task. */
function recipes(text: string, runner: "make" | "just"): Tasks | undefined {
  const tasks = new Map<string, Task>();
  const settings = new Map<string, string>();
  let current: Task | undefined;
  for (const line of text.replace(/\\\n/g, "\\\0").split("\n")) {
    const [, name, needs = ""] = RULE.exec(line) ?? [];
    const [, setting, value = ""] = (runner === "make" && SETTING.exec(line)) || [];
    const [, fallback] = DEFAULT_SETTING.exec(line) ?? [];
    if (current && (runner === "make" ? /^\t/ : /^[ \t]+\S/).test(line))
      current.commands.push(line.replace(/^[\s@+-]+/, "").replaceAll("\0", "\n"));
    else if (/^\s*(?:#|$)|^\.PHONY:[\w./ \t-]*$/.test(line) && !line.includes("\0")) continue;
    else if (runner === "make" && fallback !== undefined && !SPECIAL_SETTING.test(fallback)) current = undefined;
    else if (setting !== undefined && !SPECIAL_SETTING.test(setting) && !settings.has(setting))
      settings.set(setting, value);
    else if (name === undefined || name.startsWith(".") || runnerFile(name) || tasks.has(name)) return undefined;
    else tasks.set(name, (current = { commands: [], needs: needs.split(/\s+/).filter(Boolean) }));
  }
  return new Map([...tasks].map(([name, task]) => [name, expanded(task, runner === "make" ? settings : undefined)]));
}

/** Make runs the rule for its own file before any other. */
function runnerFile(name: string): boolean {
  return /makefile$/i.test(name);
}

function expanded({ commands, needs }: Task, settings?: Map<string, string>): Task | null {
  if (!settings) return commands.some((command) => /\{\{|^#!/.test(command)) ? null : { commands, needs };
  let isFollowed = true;
  const filled = commands.map((command) =>
    command.replace(/\$(?:\$|\((\w+)\)|\{(\w+)\})?/g, (all, round?: string, curly?: string) => {
      const value = all === "$$" ? "$" : settings.get(round ?? curly ?? "");
      isFollowed &&= value !== undefined && value.length <= 200;
      return isFollowed ? (value ?? "") : "";
    }),
  );
  return isFollowed ? { commands: filled, needs } : null;
}

export function tasksIn(runner: TaskRunner, text: string): Tasks | undefined {
  if (runner === "npm") return packageScripts(text);
  if (runner === "mise") return miseTasks(text);
  return runner === "make" || runner === "just" ? recipes(text, runner) : undefined;
}

const PAIR = /"((?:[^"\\\n]|\\.)*)"\s*:\s*("(?:[^"\\\n]|\\.)*"|[{[]|true|false|null|[\d.]+)/g;
const VERSION =
  /^(?:(?:workspace:)?[\^~*]?|latest|catalog:\w*|(?:workspace:)?(?:(?:[\^~]|[<>]=?)?\d[\w.+-]*(?: (?:\|\| )?|$))+)$/;
const NO_SCRIPT =
  /^(?:name|description|main|module|import|require|default|types|type|license|author|homepage|packageManager)$/;

/** The keys and texts of a piece of JSON, if it holds nothing but whole pairs and punctuation. */
function pairsIn(piece: string): [string, string][] | undefined {
  if (/[^\s,{}\]]/.test(piece.replace(PAIR, ""))) return undefined;
  const pairs = [...piece.matchAll(PAIR)].map(([, key, value = ""]) => [
    parsed(JSON.parse, `"${key}"`),
    parsed(JSON.parse, value),
  ]);
  return pairs.flatMap(([key, value]) => (typeof key === "string" && typeof value === "string" ? [[key, value]] : []));
}

export interface EditedScript {
  name: string;
  body: string;
  /** It was there before, so any other script may call it. */
  isReplaced: boolean;
}

/** What edits may have made a script of, in a `package.json` whose other text is not known. */
export function scriptsEditedBy(edits: Replacement[]): EditedScript[] | undefined {
  const scripts: EditedScript[] = [];
  for (const edit of edits) {
    const [before, after] = [pairsIn(edit.old), pairsIn(edit.new)];
    // Under a new heading, the pairs that follow the edit would become scripts.
    const gainsScripts = /"scripts"|\\u/.test(edit.new) && !edit.old.includes('"scripts"');
    if (!before || !after || gainsScripts) return undefined;
    const bodies = new Map(before);
    for (const [name, body] of after) {
      if (bodies.get(name) === body || VERSION.test(body)) continue;
      scripts.push({ name, body, isReplaced: bodies.has(name) && !NO_SCRIPT.test(name) });
    }
  }
  return scripts;
}
