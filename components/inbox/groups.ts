// Where each row of a list goes. Rows gather by run, but never at the cost of moving one that a person is using.
import type { DecisionSummary } from "@/lib/contract/summary";

export interface Row {
  decision: DecisionSummary;
  /** One that has left is `vacated` while its place is drawn, and `hidden` while that is only remembered. */
  presence: "listed" | "vacated" | "hidden";
}

/** Neighbouring rows of one run, or a lone row that has no run. */
export interface RowGroup {
  rows: Row[];
  isHeaded: boolean;
}

export interface Attention {
  /** The pointer is over the list, or rows are ticked, so nothing at all may move. */
  isHeld: boolean;
  selectedId: string | null;
}

/** Two agents may give their runs the same id. */
function runOf({ decision: { id, project, agent, owner, runId } }: Row): string {
  return runId === null ? id : `${project} ${agent} ${owner?.email} ${runId}`;
}

const listed = (decision: DecisionSummary): Row => ({ decision, presence: "listed" });
const hasPrompt = ({ decision }: Row): boolean => decision.run?.task !== undefined;

/** In the order of each run's first row. A heading must have something to say, or several rows to tie together. */
function byRun(rows: Row[]): RowGroup[] {
  const runs = new Map<string, Row[]>();
  for (const row of rows) if (!runs.get(runOf(row))?.push(row)) runs.set(runOf(row), [row]);
  return [...runs.values()].map((own) => ({ rows: own, isHeaded: own.length > 1 || own.some(hasPrompt) }));
}

/** Adds rows below the groups. The last group takes those of its own run. */
function append(groups: RowGroup[], rows: Row[]): RowGroup[] {
  const last = groups.at(-1);
  const run = last?.rows[0] && runOf(last.rows[0]);
  const others = byRun(rows.filter((row) => runOf(row) !== run));
  if (!last) return others;
  const continued = { ...last, rows: [...last.rows, ...rows.filter((row) => runOf(row) === run)] };
  return [...groups.slice(0, -1), continued, ...others];
}

export function rowsOf(groups: RowGroup[]): Row[] {
  return groups.flatMap(({ rows }) => rows);
}

/**
 * The groups that follow those on screen, given what is now listed, oldest first. The selected row and all above it stay
 * as they are, so an arrival whose run is up there waits below until the selection has passed above it.
 */
export function regroup(
  drawn: RowGroup[],
  decisions: DecisionSummary[],
  { isHeld, selectedId }: Attention,
): RowGroup[] {
  const unplaced = new Map(decisions.map((decision) => [decision.id, decision]));
  function update(row: Row): Row | [] {
    const { id } = row.decision;
    const decision = unplaced.get(id);
    unplaced.delete(id);
    if (decision) return listed(decision);
    if (isHeld && row.presence !== "hidden") return { ...row, presence: "vacated" };
    // J and K go on from the open card, though it has left.
    return id === selectedId ? { ...row, presence: "hidden" } : [];
  }
  const kept = drawn
    .map((group) => ({ ...group, rows: group.rows.flatMap(update) }))
    .filter(({ rows }) => rows.length > 0);
  const added = [...unplaced.values()].map(listed);
  if (isHeld) return append(kept, added);

  // What a search finds late is no arrival, and belongs among the others. An owned card can arrive at any age,
  // when it is put to one more person.
  const oldestAdded = added.find(({ decision }) => !decision.owner)?.decision.createdAt;
  if (oldestAdded && rowsOf(kept).some(({ decision }) => decision.createdAt > oldestAdded))
    return byRun(decisions.map(listed));

  const at = kept.findIndex(({ rows }) => rows.some(({ decision }) => decision.id === selectedId));
  // With no card open, as on a phone, a thumb may be over any row.
  const steadyCount = at < 0 ? kept.length : at + 1;
  return append(kept.slice(0, steadyCount), [...rowsOf(kept.slice(steadyCount)), ...added]);
}

/** For a list whose order is its meaning: a heading goes wherever the run or its prompt changes. */
export function groupInOrder(decisions: DecisionSummary[]): RowGroup[] {
  const groups: RowGroup[] = [];
  for (const row of decisions.map(listed)) {
    const rows = groups.at(-1)?.rows;
    const isAlike = rows?.[0] && runOf(rows[0]) === runOf(row) && rows[0].decision.run?.task === row.decision.run?.task;
    if (isAlike) rows.push(row);
    else groups.push({ rows: [row], isHeaded: hasPrompt(row) });
  }
  return groups;
}

/** The listed row after or before a card. From a card that has left, the nearest on the other side will do. */
export function neighbourOf(
  rows: Row[],
  id: string | null,
  step: 1 | -1,
  leaving: string[] = [],
): DecisionSummary | undefined {
  const stays = ({ decision, presence }: Row): boolean => presence === "listed" && !leaving.includes(decision.id);
  const at = rows.findIndex(({ decision }) => decision.id === id);
  const from = rows[at];
  if (!from) return rows.find(stays)?.decision;
  const [above, below] = [rows.slice(0, at).findLast(stays), rows.slice(at + 1).find(stays)];
  const [ahead, behind] = step === 1 ? [below, above] : [above, below];
  return (stays(from) ? ahead : (ahead ?? behind))?.decision;
}
