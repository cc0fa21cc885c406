import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { AuditEvent } from "@/lib/contract/audit";
import { type AtHand, copiedSkill, definedBy, type Reference } from "@/lib/core/record/definitions";

const UNPACKED_BYTES = 32_000_000;

/** The policies, skills and contexts that an export has defined so far. Any may be needed again, so all are kept, packed. */
export class KeptDefinitions implements AtHand {
  private readonly packed = new Map<string, Buffer>();
  private readonly unpacked = new LRUCache<string, object>({ maxSize: UNPACKED_BYTES });

  learnFrom(line: AuditEvent): void {
    const reference = definedBy(line);
    if (reference && line.data) this.keep(reference, line.data);
    const copy = copiedSkill(line);
    if (copy) this.keep(...copy);
  }

  get(name: string): object | undefined {
    const [known, packed] = [this.unpacked.get(name), this.packed.get(name)];
    if (known || !packed) return known;
    const json = inflateRawSync(packed);
    const definition: object = JSON.parse(json.toString());
    this.unpacked.set(name, definition, { size: json.length });
    return definition;
  }

  /** The first stands: a later event cannot change what a version was. */
  private keep({ name }: Reference, definition: object): void {
    // Zlib's result is a view of a larger buffer, which a copy lets go of.
    if (!this.packed.has(name)) this.packed.set(name, Buffer.from(deflateRawSync(JSON.stringify(definition))));
  }
}
