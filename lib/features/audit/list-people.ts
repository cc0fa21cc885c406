import type { People } from "@/lib/contract/audit";
import type { Person } from "@/lib/core/actor";
import { listColleagues, listMembers } from "@/lib/features/people/members";
import type { App } from "@/lib/http/app";
import { findAnswerers } from "./queries";

/** Someone who has moved to other projects is still named by the answers that they gave. */
export async function listPeople({ store }: App, reader: Person): Promise<People["items"]> {
  const colleagues = (await listColleagues(store, reader)).map(({ id }) => id);
  const known = new Set([
    ...colleagues,
    ...(reader.projects ? await findAnswerers(store.reader, reader.projects) : []),
  ]);
  return (await listMembers(store))
    .filter(({ id }) => known.has(id))
    .map(({ id, name, email }) => ({ id, name, email }));
}
