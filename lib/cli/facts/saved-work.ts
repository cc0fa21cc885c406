// Whether git can restore a file or a folder: whether the last commit holds these very bytes.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { FactAbout } from "@/lib/contract/facts";
import { LIMITS, MIB } from "@/lib/contract/limits";
import { isBuildOutput, isHookSettings } from "@/lib/core/actions/file-kinds";
import { bytesOf, workspaceOver } from "./bounds";
import { git } from "./git";
import { placeOf, realPathOf, type Surroundings } from "./places";

const MOST_ENTRIES = 2000;
const MOST_BYTES = 64 * MIB;
/** Deleting these is asked about whether or not git has them. */
const GUARDED = /\/\.(?:git|sayso)$/i;

/**
 * What a build makes is left out, though not a folder of that name which the commit has: `scripts/build` may be source.
 * Undefined if there are too many, or one is a link or more than a file.
 */
function filesIn(folder: string, workspace: string, committed: string[]): string[] | undefined {
  const known = new Set<string>();
  for (const file of committed) for (let at = file; !known.has(at); at = dirname(at)) known.add(at);
  const [folders, files] = [[{ at: folder, top: workspace }], [] as string[]];
  for (const { at, top } of folders) {
    for (const entry of readdirSync(at, { withFileTypes: true })) {
      const path = join(at, entry.name);
      if (GUARDED.test(path) || isHookSettings(path) || folders.length + files.length > MOST_ENTRIES) return undefined;
      if (!entry.isFile() && !entry.isDirectory()) return undefined;
      const looksBuilt = isBuildOutput(relative(top, path).toLowerCase().split("/"));
      if (looksBuilt && !known.has(path)) continue;
      if (entry.isFile()) files.push(path);
      else folders.push({ at: path, top: looksBuilt ? path : top });
    }
  }
  return files;
}

/** The id of each file at or under a path, by its own path. */
async function committedAt(real: string): Promise<Map<string, string>> {
  const listing = (await git(dirname(real), "ls-tree", "-r", "-z", "HEAD", "--", `./${basename(real)}`)) ?? "";
  const entries = listing.matchAll(/100\d{3} blob (\w+)\t([^\0]+)\0/g);
  return new Map(Array.from(entries, ([, id = "", name = ""]) => [join(dirname(real), name), id]));
}

function idOf(bytes: Buffer, like: string): string {
  const hash = createHash(like.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Git may check a text out with other line ends than it stores. */
function isCommittedAs(bytes: Buffer, id: string): boolean {
  if (idOf(bytes, id) === id) return true;
  const isText = bytes.includes("\r\n") && !bytes.includes(0);
  return isText && idOf(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"), id) === id;
}

export async function gitFact(path: string, surroundings: Surroundings): Promise<FactAbout<"git">> {
  const real = realPathOf(path);
  const workspace = workspaceOver(real, surroundings);
  const fact: FactAbout<"git"> = { about: "git", path, ...placeOf(path, surroundings) };
  if (workspace === undefined || fact.leadsTo !== undefined) return fact;
  if (fact.is !== "file" && fact.is !== "folder") return fact;
  const committed = await committedAt(real);
  const files = fact.is === "file" ? [real] : filesIn(real, workspace, [...committed.keys()]);
  if (!files) return fact;
  let room = MOST_BYTES;
  const unsaved = files.filter((file) => {
    const id = committed.get(file);
    const bytes = id === undefined ? undefined : bytesOf(file, room);
    room -= bytes?.length ?? 0;
    return id === undefined || !bytes || !isCommittedAs(bytes, id);
  });
  fact.git = unsaved.length === 0 ? "saved" : unsaved.some((file) => committed.has(file)) ? "changed" : "new";
  if (fact.is === "folder" && fact.git === "new" && unsaved.length <= LIMITS.unsavedFiles)
    fact.unsaved = unsaved.map((file) => relative(real, file)).sort();
  return fact;
}
