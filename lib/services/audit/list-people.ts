import type { People } from "@/lib/contract/audit";
import type { App } from "@/lib/services/app";

/** Everyone whom the record can name, deactivated or not. */
export function listPeople({ store }: App): Promise<People["items"]> {
  return store.reader.user.findMany({ select: { id: true, name: true, email: true }, orderBy: { name: "asc" } });
}
