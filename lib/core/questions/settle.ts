import type { Json } from "@/lib/contract/json";
import { holdsMask } from "@/lib/contract/mask";
import type { Question } from "@/lib/contract/question";
import { refuseField } from "@/lib/core/refusal";
import { askFor, deadEnd } from "./ask";
import { type Carried, findCarried } from "./carry";
import { isDateFormat } from "./dates";
import { faultInOffer, type Offer } from "./interpret";
import type { Field, Shape } from "./model";
import type { Proposal } from "./proposals";
import { readAnswer } from "./read-answer";
import { wordsOf } from "./reading";
import { refuseAnswer } from "./replies";
import { USE_PRIOR } from "./reuse";
import { createTextCheck } from "./schema/text-check";
import type { AgendaInput } from "./types";
import { own, sameValue } from "./values";
import { asDoubt, type Doubt, type Taken, weigh } from "./weigh";

export type Settled = { kind: "settled"; shape: Shape; confirmedIn?: string } & Taken;
export interface Open {
  kind: "open";
  question: Question;
  /** Its place in the stage. From `LATE` on, it waits for the ordinary questions. */
  rank: number;
  blocks: boolean;
}

const RANKS = { action: 0, entity: 1, relation: 2, ordinary: 3, modifier: 4, preference: 5, gate: 6 };
export const LATE = RANKS.gate;

export interface Situation extends AgendaInput {
  /** Every answer so far, by question id. */
  answered: Map<string, Json>;
  /** The last word on each field's carried value. */
  reuseReplies: Map<string, Json>;
  /** Which fields take a carried value. */
  carriesTo: "all" | "required" | "none";
  /** Fields that validation found missing. */
  demanded: Field[];
}

export function isAskable({ type, isSecret, inside }: Shape): boolean {
  return !isSecret && (type !== "whole" || inside?.control() !== undefined);
}

function settled(offer: Offer, taken: Taken): Settled {
  return { kind: "settled", shape: offer.shape, ...taken };
}

function stuck(field: Field, offer: Offer, reason: string): Open {
  return { kind: "open", question: deadEnd(field, offer.shape, reason), rank: RANKS.action, blocks: true };
}

/** The agent can mend a new request. Once a person has answered, it is they who must go back. */
function refuseUnaskable(field: Field, offer: Offer, doubt: Doubt, { answers }: Situation): Open {
  const kind = offer.shape.isSecret
    ? "is a secret, which Sayso never asks for"
    : offer.shape.inside?.mayHoldSecret
      ? "holds a secret, which Sayso never asks for"
      : "has a shape that cannot be asked as a question";
  if (answers.length > 0) return stuck(field, offer, doubt.reason ?? `The agent sent no value, and this ${kind}.`);
  const path = `values.${field.id}`;
  if (doubt.reason ?? doubt.suggestion)
    throw refuseField("invalid_request", path, doubt.reason ?? `It is uncertain, and ${kind}.`);
  throw refuseField("missing_value", path, `It is required and ${kind}. Send its value.`);
}

export function open(field: Field, offer: Offer, doubt: Doubt, situation: Situation): Open {
  const { shape, choices } = offer;
  if (shape.isSecret || (!doubt.rivals && !isAskable(shape))) return refuseUnaskable(field, offer, doubt, situation);
  const needed = shape.multiple ? Math.min(shape.min ?? 0, 1) : 1;
  if (shape.type === "choice" && !shape.allowOther && !doubt.rivals && choices.size < needed) {
    return stuck(field, offer, doubt.reason ?? "No option fits what is already settled.");
  }
  const question = askFor(field, offer, doubt, situation.context.history);
  const needsTyping =
    !question.options && (question.itemType ?? question.type) !== "number" && question.itemType !== "boolean";
  const blocks =
    (doubt.blocks ?? false) || question.type === "pick" || (needsTyping && question.suggestion === undefined);
  return { kind: "open", question, rank: RANKS[shape.role ?? "ordinary"], blocks };
}

/** A whole value or a date that does not fit is asked about with the value itself to correct, unless that would show a secret. */
function askToCorrect(field: Field, offer: Offer, doubt: Doubt, situation: Situation): Open {
  const { inside, faultIn, item = offer.shape } = offer.shape;
  const { misfit: sent } = doubt;
  if (!(inside ?? isDateFormat(item.format)) || sent === undefined) return open(field, offer, doubt, situation);
  if (holdsMask(sent) || inside?.holdsSecret(sent)) return refuseUnaskable(field, offer, doubt, situation);
  const asked = open(field, offer, doubt, situation);
  if (!isAskable(offer.shape)) return asked;
  // The validator cannot tell which kind of a union was meant.
  const reading = readAnswer(sent, asked.question, createTextCheck());
  const reason = `What was sent ${"fault" in reading ? wordsOf(reading) : faultIn(sent)}.`;
  return { ...asked, question: { ...asked.question, reason, sent } };
}

/** A field asked from scratch, with the schema's default as the suggestion. */
function askAfresh(field: Field, offer: Offer, situation: Situation): Open {
  const { default: fallback = null } = offer.shape;
  const fits = fallback !== null && fallback !== "" && isAskable(offer.shape) && !faultInOffer(fallback, offer);
  return open(field, offer, fits ? { suggestion: fallback } : {}, situation);
}

function takeAnswer(field: Field, offer: Offer, situation: Situation): Settled | undefined {
  const value = situation.answered.get(field.id);
  if (value === undefined) return undefined;
  const fault = offer.shape.inside?.holdsSecret(value)
    ? "holds a secret, which Sayso never takes. Leave it out"
    : faultInOffer(value, offer);
  if (!fault) return settled(offer, { value, source: "person", note: "Answered by a person" });
  // An older answer that a later one has made invalid is simply asked again.
  if (own(situation.answers.at(-1), field.id) === undefined) return undefined;
  const question = askFor(field, offer, {}, situation.context.history);
  throw refuseAnswer(question, { fault }, [question]);
}

/** After a failure, what a person chose is put to them again, unless the agent has since changed it. */
function askAgain(field: Field, offer: Offer, proposals: Proposal[], situation: Situation): Open | undefined {
  const earlier = own(situation.context.retry?.parameters, field.id);
  if (earlier === undefined || !isAskable(offer.shape) || faultInOffer(earlier, offer)) return undefined;
  if (proposals.some(({ value, source }) => source !== "template" && !sameValue(value, earlier))) return undefined;
  return open(
    field,
    offer,
    { suggestion: earlier, reason: "Keep the choice of the last attempt, or change it." },
    situation,
  );
}

function derive(field: Field, offer: Offer): Settled | undefined {
  const { type, multiple, allowOther, menu } = offer.shape;
  const [only, another] = offer.choices;
  if (type !== "choice" || multiple || allowOther || !only || another) return undefined;
  const wasNarrowed = Math.max(menu.choices.length, field.shape.menu.choices.length) > 1;
  if (field.isListed && !wasNarrowed) return undefined;
  const note = wasNarrowed ? "The only option left" : "Fixed by the schema";
  return settled(offer, { value: only.value, source: "derived", note, silent: !wasNarrowed });
}

/** Takes a carried value, unless a person wants to choose again. Whether they must see it is decided after judging. */
function carry(
  field: Field,
  offer: Offer,
  { value, skill, decisionId }: Carried,
  situation: Situation,
): Settled | Open {
  if ((situation.reuseReplies.get(field.id) ?? USE_PRIOR) !== USE_PRIOR) {
    const doubt = { suggestion: value, reason: "Keep what was confirmed earlier, or change it." };
    return open(field, offer, isAskable(offer.shape) ? doubt : {}, situation);
  }
  const note = `Confirmed earlier in this run${skill === null ? "" : `, for ${skill}`}`;
  return { ...settled(offer, { value, source: "carried", note }), confirmedIn: decisionId };
}

/** Only harmless work fills an optional field from its run. Once a person has spoken of that value, their word stands. */
export function carryToOptional(field: Field, offer: Offer, situation: Situation): Settled | Open | undefined {
  const earlier = findCarried(field, offer, situation.context);
  if (!earlier || !(situation.carriesTo === "all" || situation.reuseReplies.has(field.id))) return undefined;
  return takeAnswer(field, offer, situation) ?? carry(field, offer, earlier, situation);
}

/** A call runs with its own arguments and a person's answers, so nothing is derived, carried or read loosely. */
function takeAsItIs(field: Field, offer: Offer, proposals: Proposal[], situation: Situation): Settled | Open {
  const given = proposals.find(({ source }) => source === "action");
  if (given && !faultInOffer(given.value, offer))
    return settled(offer, { value: given.value, source: given.source, note: "From the agent", silent: true });
  if (proposals.length === 0) return askAfresh(field, offer, situation);
  return open(field, offer, asDoubt(proposals, offer), situation);
}

/** Settles a field that must have a value, or says what to ask. Nothing here makes a value up. */
export function settle(field: Field, offer: Offer, proposals: Proposal[], situation: Situation): Settled | Open {
  const answer = takeAnswer(field, offer, situation);
  if (answer) return answer;
  if (situation.request.completeInput) return takeAsItIs(field, offer, proposals, situation);
  // A listed question goes unasked only when a person's own answer has left it one option.
  const derived = (field.isListed ? situation.answers.length > 0 : proposals.length === 0) && derive(field, offer);
  if (derived) return derived;
  const again = askAgain(field, offer, proposals, situation);
  if (again) return again;
  if (proposals.length === 0) {
    const earlier = situation.carriesTo !== "none" && findCarried(field, offer, situation.context);
    return earlier ? carry(field, offer, earlier, situation) : askAfresh(field, offer, situation);
  }
  if (field.isListed) return open(field, offer, asDoubt(proposals, offer), situation);
  const weighed = weigh(proposals, offer, situation.threshold);
  return "taken" in weighed ? settled(offer, weighed.taken) : askToCorrect(field, offer, weighed.doubt, situation);
}
