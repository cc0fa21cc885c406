import { posix } from "node:path";
import type { Listener, Visit } from "@/lib/contract/events/loopback";
import type { FileFact } from "@/lib/contract/events/runs";
import type { Access } from "@/lib/core/actions/file-access";
import {
  afterChange,
  type Change,
  filesNamedBy,
  keyOf,
  type Reach,
  reachOf,
  withoutCertainty,
} from "@/lib/core/actions/file-changes";
import { EVERY_FILE, MATCHING_FILES } from "@/lib/core/actions/file-names";
import { Consultation } from "@/lib/core/actions/knowledge";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { runnerOfFile } from "@/lib/core/actions/task-files/names";

/** A step is sure from the point of a line at which this holds it. */
export type Done = readonly Step[];

export interface Step {
  change: Change;
  reach: (key: string) => Reach | undefined;
  /** Where the shell may have been in several folders: that very list. The step is sure only while it stands. */
  folders?: object;
}

/** Where a lookup is made from. */
export interface Standpoint {
  done?: Done;
  folders: object;
}

/**
 * How a program treats the files that it is found to change.
 * - `plain`: it writes, edits or deletes them
 * - `keeps`: it leaves what they hold alone, as `chmod` does
 * - `brings`: it may put anything there, as `mv` does
 */
export type Manner = "plain" | "keeps" | "brings";

const MOST_STEPS = 200;
const PLAIN_CHANGES: Partial<Record<Access, Change["does"]>> = {
  write: "write",
  edit: "edit",
  append: "edit",
  delete: "delete",
  "delete-tree": "delete",
};

function changesText({ change }: Step): boolean {
  return change.does !== "delete" && change.does !== "mkdir";
}

/** What is known of files at each point of one action: what its run knew, and what its earlier commands have changed. */
export class ChangeLog {
  readonly steps: Step[] = [];
  /** One for each shell's reading of the action. */
  readonly lines: ChangeLog[] = [];
  manner: Manner = "plain";
  /** What has surely happened if the line succeeds. */
  done: Done = [];
  /** After `exit` or an unknown command, or beside something in the background, nothing is sure to have happened. */
  isOutOfOrder = false;
  /** Something goes on after the line has ended. */
  lingers = false;
  /** What it has started on this machine's ports so far, and where it has taken a browser. */
  readonly listeners: Listener[] = [];
  visit?: Visit;
  private readonly relied: { key: string; since?: number }[] = [];
  /** The paths that the line has taken to be there, each with the number of steps before that. */
  private readonly seen = new Map<string, number>();
  private isLine = false;

  constructor(public known = new Consultation()) {}

  continueFrom(action: ChangeLog): void {
    this.known = action.known;
    this.isLine = true;
    action.lines.push(this);
  }

  add(change: Change, folders?: object): void {
    const last = this.steps.at(-1)?.change;
    const isRepeat = change.path === undefined && last?.does === change.does;
    if (isRepeat && !this.relied.some(({ since }) => since === this.steps.length)) return;
    // A task file counts as touched however many other files are.
    const room = filesNamedBy(change).some(runnerOfFile) ? 2 * MOST_STEPS : MOST_STEPS;
    if (this.steps.length >= room && change.does !== "anything") {
      this.isOutOfOrder = true;
      return this.add({ does: "anything" });
    }
    this.steps.push({ change, reach: reachOf(change), folders });
  }

  saw(path: string): void {
    if (!this.seen.has(path)) this.seen.set(path, this.steps.length);
  }

  /** Notes what an access does to a file, if anything. */
  touched(access: Access, path: string, isCertain: boolean, folders?: object): void {
    const does = PLAIN_CHANGES[access];
    if (does === undefined || this.manner === "keeps") return;
    const pattern = this.isLine
      ? path
          .replace(/\?|\[[^/]{0,100}\]/g, "*")
          .replaceAll(EVERY_FILE, "*")
          .replaceAll(MATCHING_FILES, "*")
      : path;
    this.add({ does: this.manner === "brings" && does !== "delete" ? "arrive" : does, path: pattern }, folders);
    if (!isCertain) this.add({ does: "anything" });
  }

  /** Takes out those of the steps from `start` on that match. False if there were none. */
  takeBack(start: number, matches: (change: Change) => boolean): boolean {
    const later = this.steps.splice(start);
    this.steps.push(...later.filter(({ change }) => !matches(change)));
    return this.steps.length < start + later.length;
  }

  /** Gives the steps that `read` adds. */
  during(manner: Manner, read: () => void): Step[] {
    const [outer, start] = [this.manner, this.steps.length];
    this.manner = manner;
    read();
    this.manner = outer;
    return this.steps.slice(start);
  }

  /** `before` gives the file as it was when the action began. */
  fileAt(path: string, from: Standpoint, before = () => this.known.file(keyOf(path))): FileFact | undefined {
    // What the line has just replaced has no bearing, and stays out of the record.
    const own = this.follow(path, undefined, from);
    return own?.text === undefined ? this.follow(path, before(), from) : own;
  }

  /** Whether the run made the file itself, or a folder that is or holds it. */
  madeAt(path: string, from: Standpoint): FileFact["made"] {
    for (let at = path; at !== "/"; at = posix.dirname(at)) {
      const made = at.includes("*") ? undefined : this.follow(at, this.known.made(keyOf(at)), from)?.made;
      if (made === "folder" || (made && at === path && !this.wasThere(path))) {
        this.relyOn(at);
        return made;
      }
    }
    return undefined;
  }

  /** Whether an earlier call of the run wrote the file whole, and nothing has been put in its place. */
  hasWritten(path: string, from: Standpoint): boolean {
    const fact = this.known.made(keyOf(path));
    return fact !== undefined && this.follow(path, fact, from)?.made === "file";
  }

  /** Whether the run or the line has changed the file. */
  hasChanged(path: string): boolean {
    return this.hasRewritten(path, 0) || this.known.isTouched(keyOf(path));
  }

  /** Whether either has changed or read it. */
  hasMet(path: string): boolean {
    return this.seen.has(path) || this.hasChanged(path) || this.known.wasFound(keyOf(path));
  }

  /** Those that the line has changed. */
  ownTaskFiles(): string[] {
    return this.steps.flatMap(({ change }) => filesNamedBy(change).filter((path) => runnerOfFile(path)));
  }

  taskFiles(): string[] {
    const paths = [...this.known.taskFiles, ...this.ownTaskFiles()];
    return [...new Map(paths.map((path) => [keyOf(path), path])).values()].sort();
  }

  filesWhere(matches: (key: string) => boolean): string[] {
    const own = this.steps.flatMap(({ change }) => filesNamedBy(change).filter((path) => matches(keyOf(path))));
    return [...new Set([...this.known.pathsWhere(matches), ...own])].sort();
  }

  /** Whether one of the steps from `start` on puts other text into this very file. */
  hasRewritten(path: string, start: number): boolean {
    const key = keyOf(path);
    return this.steps.slice(start).some((step) => changesText(step) && step.reach(key) === "named");
  }

  /** A verdict rests on the file being as it is now. */
  relyOn(path: string): void {
    if (this.relied.push({ key: keyOf(path) }) > READ_LIMITS.arguments) throw new RangeError("Too many files");
  }

  /** Reads one command. What it changes itself does not count against what it relies on. */
  asOneCommand(read: () => void): void {
    const start = this.relied.length;
    read();
    for (const reliance of this.relied.slice(start)) reliance.since ??= this.steps.length;
  }

  /** Starts a stretch whose commands may run in any order. What it gives tells whether one may spoil what another relied on. */
  watch(): () => boolean {
    const start = this.relied.length;
    return () =>
      this.relied
        .slice(start)
        .some(({ key, since = 0 }) => this.steps.slice(since).some((step) => changesText(step) && step.reach(key)));
  }

  /** For a file that may count as made only because this line wrote it anew. */
  private wasThere(path: string): boolean {
    const key = keyOf(path);
    if (this.known.made(key)) return false;
    const written = this.steps.findIndex(({ change, reach }) => change.does === "write" && reach(key) === "named");
    return (this.seen.get(path) ?? Infinity) <= written || this.known.wasFound(key);
  }

  private follow(path: string, start: FileFact | undefined, { done = [], folders }: Standpoint): FileFact | undefined {
    const key = keyOf(path);
    let fact = start;
    let hasLinks = false;
    for (const step of this.steps) {
      const { change } = step;
      hasLinks ||= change.does === "link";
      const direct = step.reach(key);
      if (!fact && direct === "named" && filesNamedBy(change).some((named) => keyOf(named) === key))
        fact = { path: change.path?.includes("*") ? path : (change.path ?? path) };
      if (!fact) continue;
      const reach = direct ?? (hasLinks || this.known.hasLinks ? "around" : undefined);
      if (reach) fact = afterChange(fact, change, reach, done.includes(step) && (step.folders ?? folders) === folders);
    }
    return fact && fact.path !== path ? withoutCertainty(fact) : fact;
  }
}
