import type { DecisionState } from "@/lib/core/decision/state";
import type { Commit } from "./commit";
import type { DecisionChange } from "./decisions";
import type { Guest } from "./generated/sqlite/client";
import type { DecisionTable } from "./projections/projection";

function rowsOf({ id, guests = [] }: DecisionState): Guest[] {
  return guests.map((email) => ({ decisionId: id, email }));
}

export async function insertGuests(commit: Commit, { state, before }: DecisionChange): Promise<void> {
  const data = rowsOf(state).filter(({ email }) => !before?.guests?.includes(email));
  if (data.length === 0) return;
  // They refer to the decision's row, which would otherwise be inserted at the commit's end.
  if (!before) await commit.flush();
  await commit.tx.guest.createMany({ data });
}

export const GUEST_ROWS: DecisionTable<"Guest"> = {
  model: "Guest",
  key: ["decisionId", "email"],
  link: "decisionId",
  rowsOf: ({ state }) => rowsOf(state),
};
