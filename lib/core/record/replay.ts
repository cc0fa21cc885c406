import {
  type AtHand,
  contextAt,
  judgeContextAt,
  type JudgedUnder,
  MissingDefinition,
  policiesAt,
  type Reference,
} from "./definitions";
import type { AuditEvent, Difference } from "@/lib/contract/audit";
import type { Decision } from "@/lib/contract/decision";
import { describeEvent } from "@/lib/core/decision/describe-event";
import { type DecisionEvent, toDecisionEvent } from "@/lib/core/decision/events";
import { evolve, MisplacedEvent, stateFrom } from "@/lib/core/decision/evolve";
import { present } from "@/lib/core/decision/present";
import { withContext } from "@/lib/core/decision/run-context";
import type { DecisionState } from "@/lib/core/decision/state";
import { checkApproval, recompute } from "./recompute";
import { type Fault, faultAt } from "./verify";

export interface ReplayedStep {
  state: DecisionState;
  /** The state as the API gave it. */
  shown: Decision;
  summary: string;
  differences: Difference[];
  /** What it was judged under, if it holds a verdict. */
  under?: JudgedUnder;
  /** What the event refers to that is not at hand, so that nothing was recomputed. */
  lacks?: Reference;
}

function check(
  state: DecisionState,
  event: DecisionEvent,
  seq: number,
  atHand: AtHand,
): Pick<ReplayedStep, "differences" | "under" | "lacks"> {
  if (event.type === "decision.approved") return { differences: checkApproval(state, seq) };
  if (event.type !== "decision.created" && event.type !== "decision.assessed") return { differences: [] };
  try {
    const context = judgeContextAt(state, event, atHand);
    return { differences: recompute(state, event, context, seq), under: policiesAt(state, event, atHand) };
  } catch (error) {
    if (error instanceof MissingDefinition) return { differences: [], lacks: error.reference };
    throw error;
  }
}

/** Rebuilds a decision's next state from a line of the record, and recomputes what the judge made of it. */
export function replayEvent(
  before: DecisionState | undefined,
  line: AuditEvent,
  atHand: AtHand,
  publicUrl = "",
): ReplayedStep | Fault {
  const event = toDecisionEvent(line);
  try {
    const next = before ? evolve(before, event) : stateFrom(line.decisionId ?? "", event);
    if (!next) return faultAt(line.seq, `belongs to ${line.decisionId}, whose first event is missing`);
    const state = before ? next : withContext(next, contextAt(next, atHand));
    return {
      state,
      shown: present(state, publicUrl),
      summary: describeEvent(event),
      ...check(state, event, line.seq, atHand),
    };
  } catch (error) {
    if (error instanceof MisplacedEvent) return faultAt(line.seq, `cannot be replayed: ${error.message}`);
    return faultAt(line.seq, `cannot be replayed: its data is not that of a ${line.type} event`);
  }
}
