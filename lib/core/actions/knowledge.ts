// What the reading of an action is told about its surroundings. It notes what it uses, and only that is recorded.
import type { FileChange, FileFact, FileKinds, Known } from "@/lib/contract/events/runs";
import { FactSheet } from "./facts/fact-sheet";
import { isAtOrUnder, keyOf, withoutCertainty } from "./file-changes";
import { LoopbackConsultation, withoutSureLoopback } from "./loopback/consultation";
import { runnerOfFile } from "./task-files/names";

/** Plain data, whoever gathered it. */
export interface Knowledge extends Omit<Known, "files" | "found"> {
  /** By `keyOf` their paths. */
  files: ReadonlyMap<string, FileFact>;
  /** The paths of those that define tasks. */
  taskFiles: ReadonlySet<string>;
  /** The keys of files that were there before the run wrote them. With `any`, that is no longer known. */
  found?: ReadonlySet<string> | "any";
  /** What the run's calls that have not ended may change. */
  underWay?: FileChange[][];
}

export function knowledgeOf({ files = [], found, ...rest }: Known = {}): Knowledge {
  const byKey = new Map(files.map((fact) => [keyOf(fact.path), fact]));
  return {
    ...rest,
    files: byKey,
    taskFiles: new Set(files.map(({ path }) => path).filter(runnerOfFile)),
    found: new Set(found),
  };
}

/** For a call that is asked together with others, any of which may run first. */
export function inAnyOrder(knowledge: Knowledge): Knowledge {
  return {
    ...knowledge,
    ...withoutSureLoopback(knowledge),
    emptyBranches: undefined,
    files: new Map([...knowledge.files].map(([key, fact]) => [key, withoutCertainty(fact)])),
  };
}

export class Consultation {
  private readonly used = new Map<string, FileFact>();
  private readonly forgotten = new Set<FileKinds[number]>();
  private readonly found = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly emptyBranches = new Set<string>();
  private usesLinks = false;

  readonly loopback: LoopbackConsultation;
  /** Only where the client can look at the disk. */
  readonly facts: FactSheet | undefined;

  constructor(private readonly knowledge: Knowledge = knowledgeOf()) {
    this.facts = knowledge.facts && new FactSheet(knowledge.facts, knowledge.underWay);
    this.loopback = new LoopbackConsultation(knowledge);
  }

  get taskFiles(): ReadonlySet<string> {
    return this.knowledge.taskFiles;
  }

  get hasLinks(): boolean {
    this.usesLinks ||= this.knowledge.hasLinks === true;
    return this.usesLinks;
  }

  hasForgotten(kind: FileKinds[number]): boolean {
    if (this.knowledge.forgotten?.includes(kind)) this.forgotten.add(kind);
    return this.forgotten.has(kind);
  }

  /** The innermost that matches, so that the others have no bearing. */
  furtherFolder(matches: (folder: string) => boolean): string | undefined {
    const [folder] = (this.knowledge.folders ?? []).filter(matches).sort((a, b) => b.length - a.length);
    if (folder !== undefined) this.folders.add(folder);
    return folder;
  }

  isEmptyBranch(key: string): boolean {
    if (this.knowledge.emptyBranches?.includes(key)) this.emptyBranches.add(key);
    return this.emptyBranches.has(key);
  }

  wasFound(key: string): boolean {
    const { found } = this.knowledge;
    if (found === "any" || found?.has(key)) this.found.add(key);
    return this.found.has(key);
  }

  file(key: string): FileFact | undefined {
    const fact = this.knowledge.files.get(key);
    if (fact) this.used.set(key, fact);
    return fact;
  }

  /** Whether the run has changed a file. Nothing else of it is noted. */
  isTouched(key: string): boolean {
    const path = this.knowledge.files.get(key)?.path;
    if (path !== undefined && !this.used.has(key)) this.used.set(key, { path });
    return path !== undefined;
  }

  /** As `isTouched`, for a file whose text is recorded from the disk: erasing a call that wrote it must find this copy. */
  noteSourcesOf(key: string): void {
    const { path, from } = this.knowledge.files.get(key) ?? {};
    if (path !== undefined) this.used.set(key, { ...this.used.get(key), path, ...(from && { from }) });
  }

  /** What the run's latest change would leave in a file. It only decides whether a fact is used, and so is not noted. */
  expectedText(key: string): string | undefined {
    const fact = this.knowledge.files.get(key);
    return fact?.changed ? undefined : fact?.maybe?.[0];
  }

  /** It notes nothing, so each file that then bears on the reading has to be looked up. */
  pathsWhere(matches: (key: string) => boolean): string[] {
    const paths: string[] = [];
    for (const [key, { path }] of this.knowledge.files) if (matches(key)) paths.push(path);
    return paths;
  }

  /** As `file`, without a text that would only weigh on the record. */
  made(key: string): FileFact | undefined {
    const { path, made } = this.knowledge.files.get(key) ?? {};
    if (path === undefined || made === undefined) return undefined;
    if (!this.used.get(key)?.made) this.used.set(key, { ...this.used.get(key), path, made });
    return { path, made };
  }

  /** Read with this alone, the action comes out the same. `folder` is its own working directory. */
  record(folder: string | undefined): Known | undefined {
    const { workspace, workspaceFrom } = this.knowledge;
    const known: Known = { ...this.loopback.used };
    if (folder !== undefined && workspace !== undefined && workspace !== folder) {
      known.workspace = workspace;
      if (workspace !== null && workspaceFrom && !isAtOrUnder(folder, workspace)) known.workspaceFrom = workspaceFrom;
    }
    if (this.folders.size > 0) known.folders = [...this.folders];
    if (this.used.size > 0) known.files = [...this.used.values()];
    if (this.found.size > 0) known.found = [...this.found];
    if (this.forgotten.size > 0) known.forgotten = [...this.forgotten];
    if (this.emptyBranches.size > 0) known.emptyBranches = [...this.emptyBranches];
    if (this.usesLinks) known.hasLinks = true;
    const facts = this.facts?.record();
    if (facts) known.facts = facts;
    return Object.keys(known).length > 0 ? known : undefined;
  }
}
