import { LIMITS } from "@/lib/contract/limits";
import { VALUE_BYTES } from "@/lib/core/weight";
import { countValues } from "./json-size";

/** A decision can be far larger than what is shown of it, and a page should still come soon. */
export const MOST_BYTES_READ = 4 * LIMITS.pageBytes;

/** What is left of a page. Values count as well as bytes, since it is they that cost memory, here and in the client. */
export class PageBudget {
  private left: number = LIMITS.pageBytes;
  private isEmpty = true;

  /** Counts the item in, if it fits. The first always does. */
  admits(item: object): boolean {
    const json = Buffer.from(JSON.stringify(item));
    this.left -= json.length + countValues(json, Infinity).count * VALUE_BYTES;
    const fits = this.isEmpty || this.left >= 0;
    this.isEmpty = false;
    return fits;
  }
}
