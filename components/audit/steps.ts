import type { Replay, RunReplay } from "@/lib/contract/audit";
import type { Decision } from "@/lib/contract/decision";
import type { EventType } from "@/lib/contract/events/catalogue";
import { secondsBetween } from "@/lib/core/time";

type Recorded = Replay["steps"][number];

export interface Step extends Recorded {
  by: string;
  /** For what a person did, the card that they were looking at. Otherwise the card as the event left it. */
  card: Decision;
  isReply: boolean;
  secondsSinceAsked: number;
  /** For a reply: since that person opened the card. Null if they never did. */
  secondsSinceOpened: number | null;
}

/** One decision of a run: how it ended, and how it got there. */
export interface RunDecision {
  decision: Decision;
  steps: Step[];
}

const REPLIES: EventType[] = [
  "stage.answered",
  "gate.signed",
  "reply.refused",
  "stage.rolled_back",
  "action.edited",
  "decision.asked_back",
];

function isReply({ event, state }: Recorded): boolean {
  const isPersonsNo = event.type === "decision.denied" && state.result?.decidedBy.some(({ kind }) => kind === "person");
  return isPersonsNo || REPLIES.includes(event.type);
}

function toStep(recorded: Recorded, earlier: Step[]): Step {
  const { event, state } = recorded;
  const sinceShown = earlier.slice(earlier.findLastIndex((step) => step.event.type === "decision.assessed") + 1);
  const opened = sinceShown.find((step) => step.event.type === "decision.seen" && step.event.actor === event.actor);
  return {
    ...recorded,
    by: String(event.data?.actorName ?? event.actor),
    card: isReply(recorded) ? (earlier.at(-1)?.state ?? state) : state,
    isReply: isReply(recorded),
    secondsSinceAsked: secondsBetween(state.createdAt, event.at),
    secondsSinceOpened: opened ? secondsBetween(opened.event.at, event.at) : null,
  };
}

/** Decisions in the order asked, each with its own events together, even where they overlapped in time. */
export function byDecision({ ids, steps }: Pick<RunReplay, "ids" | "steps">): RunDecision[] {
  const decisions = new Map<string, RunDecision>();
  for (const step of steps) {
    const earlier = decisions.get(step.state.id)?.steps ?? [];
    decisions.set(step.state.id, { decision: step.state, steps: [...earlier, toStep(step, earlier)] });
  }
  return ids.flatMap((id) => decisions.get(id) ?? []);
}
