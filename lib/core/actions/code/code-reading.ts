import { posix } from "node:path";
import type { Access } from "@/lib/core/actions/file-access";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import type { WebRequest } from "@/lib/core/actions/web";
import { runsIn, type Token } from "./tokens";
import type { Values } from "./values";

const MOST_CALLS = 20;
const UNSEEN_FOLDER = /^(?:(?:_|~|%s|\{\w*\})?\/)?/;
const PATH_PART = /^[\w.~%{}/*-]{1,100}$/;

/** What a piece of code was seen to do. */
export class CodeReading {
  /** Whether `files`, `commands` and `requests` are all that it does outside its own process. */
  isComplete = true;
  /** Whether it has changed a file so far. Code that it loads after that could be code that it wrote. */
  hasWritten = false;
  private readsUnknownFile = false;
  readonly files: { access: Access; path: string }[] = [];
  /** The words of each program that it starts. */
  readonly commands: string[][] = [];
  readonly requests: WebRequest[] = [];

  doubt(): void {
    this.isComplete = false;
  }

  doubtUnless(isHarmless: boolean): void {
    if (!isHarmless) this.doubt();
  }

  touch(access: Access, paths: Values): void {
    if (!paths && access !== "read") return this.doubt();
    this.hasWritten ||= access !== "read";
    this.readsUnknownFile ||= !paths;
    for (const path of paths ?? []) {
      const isPath = path.length <= READ_LIMITS.path && !/^\w{2,}:|\0/.test(path);
      if (isPath && this.files.length < READ_LIMITS.arguments) this.files.push({ access, path });
      else this.doubt();
    }
  }

  run(words: Values[] = []): void {
    const isPlain = words.length > 0 && words.every((word) => word?.length === 1);
    if (!isPlain || this.commands.length >= MOST_CALLS) return this.doubt();
    this.hasWritten = true;
    this.commands.push(words.flatMap((word) => word ?? []));
  }

  /** An address that is put together when the code runs could carry anything out. */
  request(method: string, urls: Values): void {
    if (!urls?.every((url) => /^https?:\/\//.test(url)) || this.requests.length >= MOST_CALLS) return this.doubt();
    this.requests.push(...urls.map((url) => ({ method, url })));
  }

  /**
   * As in the shell, a read of an unknown file is judged by what can be seen of its name. That may be any string of the
   * code, or a few in a row, and the folder that is not seen may be the home folder.
   */
  guessUnknownFiles(tokens: Token[]): void {
    if (!this.readsUnknownFile) return;
    const guesses = runsIn(tokens).flatMap((run) => {
      const parts = run.map(visibleText).filter((text) => PATH_PART.test(text));
      return parts.flatMap((part, index) => {
        const [second = "", third = ""] = parts.slice(index + 1, index + 3);
        return [part, part + second, posix.join(part, second), posix.join(part, second, third)];
      });
    });
    const paths = guesses.flatMap((guess) => [guess, guess.replace(UNSEEN_FOLDER, "~/")]);
    this.touch("read", [...new Set(paths)]);
  }
}

function visibleText({ pieces = [] }: Token): string {
  return pieces.map((piece) => (typeof piece === "string" ? piece : "_")).join("");
}

/** What opening a file in a mode such as `r`, `wb` or `a+` does to it. */
export function accessOfMode(mode: string | undefined): Access | undefined {
  if (mode === undefined || !/^[rwaxbts+]{1,3}$/.test(mode)) return undefined;
  if (mode.includes("w")) return "write";
  return mode.includes("+") ? "edit" : /[ax]/.test(mode) ? "append" : "read";
}
