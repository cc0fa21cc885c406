import type { Effect } from "@/lib/contract/effects";
import type { Finding } from "@/lib/contract/verdict";
import { isRoutine } from "./effects";
import { readTitle } from "./title";
import type { JudgeInput, Part } from "./types";
import { costSentence, EFFECT_SENTENCES, formatPrice } from "./wording";

/** Stands in for the action of a request that has none, and that nobody trusted has described. */
export const UNDESCRIBED: Finding = { effect: "unknown", sentence: "Sayso can't check what this will do." };

export interface Evidence {
  /** What Sayso found or believes. There is always at least one part, for rules to match. */
  parts: Part[];
  /** Risks that the title, the cost, the skill, the chosen options and the agent add to the whole request. */
  added: Finding[];
  /** Effects from an admin's skill or a trusted agent. */
  believed: Effect[];
  /** The request only asks questions, so there is nothing to gate. */
  onlyAsks: boolean;
}

function findingFor(effect: Effect): Finding {
  return { effect, sentence: EFFECT_SENTENCES[effect] };
}

/** Naming a harmless skill beside some other action says nothing about that action. */
export function skillDescribesAction({ request, reading, context }: JudgeInput): boolean {
  if (!request.action || context.agent.trusted) return true;
  const isCode = reading.plainTool === "shell" || reading.plainTool === "sql";
  return !isCode && request.action.tool.toLowerCase() === request.skill;
}

function believedEffects(input: JudgeInput): Effect[] {
  const { request, context, skill, chosenEffects } = input;
  if (context.agent.trusted) return [...(request.effects ?? []), ...(skill?.effects ?? []), ...chosenEffects];
  if (!skill?.byAdmin || !skillDescribesAction(input)) return [];
  // The options of listed questions are the agent's own words, even beside an admin's skill.
  return request.questions?.length ? skill.effects : [...skill.effects, ...chosenEffects];
}

function withoutUnknown(part: Part): Part {
  return part.unread ? part : { ...part, findings: part.findings.filter(({ effect }) => effect !== "unknown") };
}

export function gatherEvidence(input: JudgeInput): Evidence {
  const { request, reading, skill, chosenEffects } = input;
  const believed = believedEffects(input);
  const risks = [...(request.effects ?? []), ...(skill?.effects ?? []), ...chosenEffects].filter(
    (effect) => !isRoutine(effect),
  );
  const isQuestionnaire = Boolean(request.questions?.length) && !request.action && !request.skill && !request.schema;
  const onlyAsks = isQuestionnaire && risks.length === 0 && !request.cost;
  if (onlyAsks) return { parts: [{ findings: [] }], added: [], believed, onlyAsks };

  const added = [
    ...(request.cost
      ? [{ effect: "money" as const, sentence: costSentence(request.cost), price: formatPrice(request.cost) }]
      : []),
    ...readTitle(request.title ?? ""),
    ...[...new Set([...risks, ...believed])].map(findingFor),
  ];
  const found = request.action && reading.parts.length > 0 ? reading.parts : [{ findings: [UNDESCRIBED] }];
  return { parts: believed.length > 0 ? found.map(withoutUnknown) : found, added, believed, onlyAsks };
}
