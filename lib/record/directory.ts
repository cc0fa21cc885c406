import { HOUSEKEEPING_TYPES } from "@/lib/contract/events/housekeeping";
import { Directory } from "@/lib/core/directory";
import type { Cache } from "./cache";
import type { Commit } from "./commit";
import type { Client } from "./database";
import { findEventsOfType } from "./events";

/** Keeps the directory in memory, so that a routine create makes no query for it. */
export class KeptDirectory {
  /** As it was last read. Each request whose reply names a project reads it first. */
  latest = new Directory();

  constructor(
    private readonly reader: Client,
    private readonly cache: Cache,
  ) {}

  async read(): Promise<Directory> {
    const load = async (): Promise<Directory> => new Directory(await findEventsOfType(this.reader, HOUSEKEEPING_TYPES));
    return (this.latest = await this.cache.get("directory", HOUSEKEEPING_TYPES, load));
  }
}

/** Exact, under the chain's lock. */
export async function directoryIn(commit: Commit): Promise<Directory> {
  if (HOUSEKEEPING_TYPES.some((type) => commit.recordedTypes.has(type))) await commit.flush();
  return new Directory(await findEventsOfType(commit.tx, HOUSEKEEPING_TYPES));
}
