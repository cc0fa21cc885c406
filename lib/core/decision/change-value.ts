import type { JsonObject } from "@/lib/contract/json";
import type { Person } from "@/lib/core/actor";
import { changeAnswer } from "@/lib/core/questions/reuse";
import { quote } from "@/lib/core/questions/values";
import { refuseField } from "@/lib/core/refusal";
import { requireMaySign } from "./gate";
import type { WaitingDecision } from "./state";

/** The answer with which a person, at a gate, has a carried value asked afresh. Like an edit, it voids signatures. */
export function changeOfCarried(state: WaitingDecision, fieldId: string, by: Person): JsonObject {
  const { stage, values } = state.assessment;
  if (stage.kind !== "gate") throw refuseField("invalid_request", "change", "Answer the open questions first.");
  const carried = values.flatMap(({ id, source }) => (source === "carried" ? id : []));
  if (!carried.includes(fieldId))
    throw refuseField("invalid_request", "change", `${quote(fieldId)} is not a carried value.`, {
      availableOptions: carried,
    });
  requireMaySign(state, by);
  return changeAnswer(fieldId);
}
