// A masked value cannot be handed back. The agent still has what it sent, and the SDK puts that back; whatever else a
// mask would swallow is refused.
import type { JsonObject } from "@/lib/contract/json";
import { holdsMask } from "@/lib/contract/mask";
import type { Question } from "@/lib/contract/question";
import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import { effectsOf } from "@/lib/core/actions/effects";
import type { Reading } from "@/lib/core/actions/types";
import { findUnfitProposal } from "@/lib/core/questions/masked-proposals";
import { hidePasswords } from "@/lib/core/questions/passwords";
import type { Agenda } from "@/lib/core/questions/types";
import { asList, own, sameValue } from "@/lib/core/questions/values";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { holdsSecret, holdsToken } from "@/lib/core/secrets";
import { agendaFor, type Subject } from "./assess";

export const CANNOT_HAND_BACK =
  "looks like a secret token. Sayso masks tokens, so it could not hand this value back. Pass the secret's name instead.";

export function refuseTokens(fields: Partial<Record<string, unknown>> | JsonObject): void {
  for (const [path, value] of Object.entries(fields)) {
    if (holdsToken(value)) throw refuseField("invalid_request", path, CANNOT_HAND_BACK);
  }
}

/** A schema could call a command, its target or a price a password, to keep it from the judge and the approver. */
export function requireSameDeed(original: Reading, hidden: Reading): void {
  const deed = ({ parts }: Reading): string =>
    JSON.stringify([
      parts.flatMap(({ command }) => command ?? []),
      effectsOf(parts.flatMap(({ findings }) => findings)).filter((effect) => effect !== "secrets"),
      parts.flatMap(({ findings }) => findings.flatMap(({ price }) => price ?? [])),
    ]);
  if (deed(original) === deed(hidden)) return;
  const cause = "The schema marks as a password a value that decides what this does, which an approver must see.";
  throw refuseField("invalid_request", "action.input", cause);
}

/** What a person types is recorded as it is, since the agent has to be given it. */
export function requireNoSecretTyped(answers: JsonObject = {}, questions: Question[]): void {
  for (const { id, options = [] } of questions) {
    const typed = asList(own(answers, id) ?? []).filter((item) => !options.some(({ value }) => sameValue(value, item)));
    if (typed.some((item) => holdsSecret({ [id]: item }) || holdsMask(item)))
      throw new Refusal("invalid_reply", `That ${CANNOT_HAND_BACK}`);
  }
}

function optionValues({ questions = [] }: DecisionRequest): string {
  const valuesOf = questions.map(({ options = [] }) =>
    options.map((option) => (typeof option === "string" ? option : (option.value ?? option.label))),
  );
  return JSON.stringify(valuesOf);
}

/** Refuses a request whose masks would change what is asked or handed back. `subject` holds the masked request. */
export function requireHarmlessMasks(subject: Subject, original: DecisionRequest, definition?: SkillDefinition): void {
  const { values, candidates, questions, skill, schema, action } = original;
  if (!(values ?? candidates ?? questions ?? skill ?? schema)) return;
  const { request } = subject;
  if (request === original && !holdsMask([values, candidates, action?.input])) return;

  const agenda = (one: DecisionRequest): Agenda =>
    agendaFor({ ...subject, request: { ...one, text: undefined } }, { skillDefinition: definition });
  const open = hidePasswords(original, definition?.schema ?? schema).request;
  const offered = questions?.map(({ options, suggestion }) => [options, suggestion]);
  refuseTokens({ values: open.values, candidates: open.candidates, questions: offered });
  // Whoever has their input completed keeps the rest of it, tokens and all.
  if (!original.completeInput) refuseTokens(agenda(open).parameters);
  if (optionValues(request) !== optionValues(original))
    throw refuseField("invalid_request", "questions", CANNOT_HAND_BACK);

  const unfit = findUnfitProposal(original, request, definition, [original, request].map(agenda));
  if (unfit) throw refuseField("invalid_request", `values.${unfit.id}`, unfit.cause);
}
