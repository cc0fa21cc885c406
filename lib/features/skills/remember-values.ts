import type { SettledValue } from "@/lib/contract/question";
import { agendaFor } from "@/lib/core/decision/assess";
import type { DecisionState } from "@/lib/core/decision/state";
import type { Agenda } from "@/lib/core/questions/types";
import { sameValue } from "@/lib/core/questions/values";
import { skillReference } from "@/lib/core/record/definitions";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import type { ConfirmedValue } from "@/lib/record/generated/sqlite/client";
import type { DecisionTable } from "@/lib/record/projections/projection";
import type { Store } from "@/lib/record/store";

/** A longer value is a document, which nobody reuses or picks from a menu. */
const MAX_VALUE_LENGTH = 4096;

function hasParameters({ request }: DecisionState): boolean {
  return request.skill !== undefined || request.schema !== undefined;
}

/** A skill whose record is damaged carries nothing. Verification names the event, and must not stop here. */
async function carriableIn(store: Store, state: DecisionState): Promise<Agenda["carriable"]> {
  // A model names any run that it likes, and a call's arguments are that call's alone.
  if (state.request.runId === undefined || state.reading.fromModel || state.request.completeInput) return [];
  const { skill } = state.questionContext;
  const found = skill && (await store.definitions.find(skillReference(state.project, skill)));
  return skill && !found ? [] : agendaFor(state, { skillDefinition: found?.definition.definition }).carriable;
}

/** Two fields that are one parameter and hold different values say nothing about it. */
function byCarriedName(confirmed: SettledValue[], carriable: Agenda["carriable"]): Map<string, SettledValue> {
  const names = new Map(carriable.map(({ id, name }) => [id, name]));
  const agreed = new Map<string, SettledValue>();
  const disputed = new Set<string>();
  for (const one of confirmed) {
    const name = names.get(one.id);
    if (name === undefined) continue;
    if (!sameValue((agreed.get(name) ?? one).value, one.value)) disputed.add(name);
    agreed.set(name, one);
  }
  return new Map([...agreed].filter(([name]) => !disputed.has(name)));
}

async function confirmedValues(store: Store, state: DecisionState, seq: number): Promise<ConfirmedValue[]> {
  if (state.status !== "approved" || !hasParameters(state)) return [];
  const { id: decisionId, agent, project, request, assessment } = state;
  const hasFailed = state.outcome?.status === "failed";
  // A gate shows every final value, so a yes confirms those that the agent brought too. Without one, a carried value
  // stays that of the decision which confirmed it, and has a row here only to be taken back.
  const wasGated = assessment.stage?.kind === "gate";
  const confirmed = assessment.values.filter(
    ({ source }) => wasGated || source === "person" || (source === "carried" && hasFailed),
  );
  if (confirmed.length === 0) return [];

  const common = { decisionId, seq, project, agentId: agent.id, skill: request.skill ?? null, hasFailed };
  const rows = new Map<string, ConfirmedValue>();
  const rowOf = (name: string, { value }: SettledValue): ConfirmedValue => ({
    ...common,
    field: JSON.stringify(name),
    value: JSON.stringify(value),
    runId: null,
    wasChosen: false,
  });
  // Menus are ordered by a field's id, and values are carried by its `x-same-as` name. Mostly one row serves both.
  for (const one of confirmed) {
    if (one.source === "person" && request.skill !== undefined)
      rows.set(one.id, { ...rowOf(one.id, one), wasChosen: true });
  }
  for (const [name, one] of byCarriedName(confirmed, await carriableIn(store, state))) {
    const row = rows.get(name) ?? rowOf(name, one);
    if (row.value === JSON.stringify(one.value)) rows.set(name, { ...row, runId: request.runId ?? null });
  }
  return [...rows.values()].filter(({ value }) => value.length <= MAX_VALUE_LENGTH);
}

/** Keeps what people confirmed, for ordering menus and for carrying, in the commit that approves or fails it. */
export async function rememberValues(app: App, commit: Commit, { events, state }: DecisionChange): Promise<void> {
  if (!hasParameters(state)) return;
  const { tx } = commit;
  const decisionId = state.id;
  async function remember(approvalSeq: number): Promise<void> {
    const data = await confirmedValues(app.store, state, approvalSeq);
    if (data.length > 0) await tx.confirmedValue.createMany({ data });
  }
  for (const event of events) {
    if (event.type === "decision.approved") await remember(commit.seqOf(decisionId, event.type));
    if (event.type === "outcome.reported" && event.data.status === "failed") {
      const approval = await tx.event.findFirst({ where: { decisionId, type: "decision.approved" } });
      await tx.confirmedValue.deleteMany({ where: { decisionId } });
      await remember(approval?.seq ?? 0);
    }
  }
}

export const CONFIRMED_VALUE_ROWS: DecisionTable<"ConfirmedValue"> = {
  model: "ConfirmedValue",
  key: ["decisionId", "field"],
  link: "decisionId",
  rowsOf: ({ events, state }, store) =>
    confirmedValues(store, state, events.find(({ type }) => type === "decision.approved")?.seq ?? 0),
};
export async function forgetValues(_app: App, { tx }: Commit, ids: string[]): Promise<void> {
  await tx.confirmedValue.deleteMany({ where: { decisionId: { in: ids } } });
}
