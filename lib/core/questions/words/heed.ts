// What the user's words do to a field. They can add a suggestion, take one away, or open a question. They settle nothing.
import type { Json } from "@/lib/contract/json";
import { holdsMask } from "@/lib/contract/mask";
import type { Question } from "@/lib/contract/question";
import { labelOf } from "@/lib/core/questions/ask";
import { faultInOffer, type Offer } from "@/lib/core/questions/interpret";
import type { Field, Shape } from "@/lib/core/questions/model";
import type { Proposal } from "@/lib/core/questions/proposals";
import { open, type Open, type Settled, type Situation } from "@/lib/core/questions/settle";
import { asList, keyOf, quote, sameValue } from "@/lib/core/questions/values";
import { type Doubt, phrase } from "@/lib/core/questions/weigh";
import { type Heard, isRisky, type Said } from "./words";

/** The answer that leaves an optional field out. */
export const LEFT_OUT = null;
const THE_USER = "the user's words";

/** A field, with all that it takes to ask about it. */
export interface Hearing {
  field: Field;
  offer: Offer;
  heard: Heard;
  situation: Situation;
}

interface Claim {
  value: Json;
  source: string;
}

function itemsOf(value: Json, { multiple }: Shape): Json[] {
  return multiple ? asList(value) : [value];
}

function isSameAs(wish: Json, value: Json, { format }: Shape): boolean {
  const areTimes = format === "date-time" && typeof wish === "string" && typeof value === "string";
  return areTimes ? Date.parse(wish) === Date.parse(value) : sameValue(wish, value);
}

function fulfils(value: Json, { value: wished, bound }: Said, shape: Shape): boolean {
  if (!bound || typeof value !== "number" || typeof wished !== "number") return isSameAs(wished, value, shape);
  return bound === "min" ? value >= wished : value <= wished;
}

function together(wishes: Said[]): string {
  return wishes
    .slice(0, 5)
    .map(({ words }) => words)
    .join(" … ");
}

/** Those that the field can take, as it stands. */
function wishesOnOffer({ heard, offer }: Hearing): Said[] {
  const { shape, choices } = offer;
  return heard.wishes.filter(({ value }) => {
    const choice = shape.menu.find(value);
    return shape.multiple ? choice && choices.has(choice) : !faultInOffer(value, offer);
  });
}

function suggestionOf(hearing: Hearing): Said | undefined {
  const { heard, offer } = hearing;
  const wishes = wishesOnOffer(hearing);
  const [first] = wishes;
  if (!first || !offer.shape.multiple) return heard.named.size > 1 ? undefined : first;
  const value = wishes.map((wish) => wish.value);
  return faultInOffer(value, offer) ? undefined : { ...first, value, words: together(wishes) };
}

function objectionTo(value: Json, { heard, offer }: Hearing): Said | undefined {
  return itemsOf(value, offer.shape).flatMap((item) => heard.ruledOut.get(keyOf(item)) ?? [])[0];
}

/** The question about a value that the user's words rule out, or in whose place they name another. */
function conflictWith({ value, source }: Claim, hearing: Hearing): Doubt | undefined {
  const { heard, offer } = hearing;
  const { shape } = offer;
  const items = itemsOf(value, shape);
  const isNamed = !shape.multiple && heard.named.has(keyOf(value));
  const others = (isNamed ? [] : heard.wishes).filter(
    (wish) => wish.clarity !== "faint" && !items.some((item) => fulfils(item, wish, shape)),
  );
  const objection = objectionTo(value, hearing);
  const wanted = wishesOnOffer(hearing).filter((wish) => others.includes(wish));
  if (!objection && wanted.length === 0) return undefined;
  const words = objection?.words ?? together(wanted);
  const reason = `${quote(labelOf(value, shape))} came from ${phrase(source)}, but the user said ${quote(words)}.`;
  const given = items.map((item) => ({ value: item, source: source === "carried" ? phrase(source) : source }));
  return disagreement(reason, [...given, ...wanted.map((wish) => ({ value: wish.value, source: THE_USER }))], shape);
}

/** A menu stays whole, since neither source need be right. */
function disagreement(reason: string, claims: Claim[], shape: Shape): Doubt {
  const isOnMenu = shape.multiple ?? claims.every(({ value }) => shape.menu.find(value));
  return { reason, blocks: true, ...(isOnMenu || claims.length === 1 ? { couldBe: claims } : { rivals: claims }) };
}

function withSuggestion(question: Question, said: Said | undefined, note = said?.note): Question {
  const { suggestion: _suggestion, confidence: _confidence, options, ...rest } = question;
  const suggested = new Set((said ? (question.multiple ? asList(said.value) : [said.value]) : []).map(keyOf));
  const marked = options?.map(({ suggested: _was, ...option }) =>
    suggested.has(keyOf(option.value)) ? { ...option, suggested: true } : option,
  );
  return {
    ...rest,
    ...(marked && { options: marked }),
    ...(said && { suggestion: said.value, fromWords: said.words }),
    ...(note && { reason: [question.reason, note].filter(Boolean).join(" ") }),
  };
}

function heedOpen(state: Open, proposals: Proposal[], hearing: Hearing): Open {
  const { field, offer, heard, situation } = hearing;
  const { question } = state;
  const { suggestion, options } = question;
  const said = suggestionOf(hearing);
  const source = proposals.findLast((one) => one.source !== "template")?.source ?? proposals[0]?.source;
  const conflict =
    suggestion !== undefined && source !== undefined && conflictWith({ value: suggestion, source }, hearing);
  if (conflict) return open(field, offer, conflict, situation);
  if (!said) {
    const isOutdated =
      suggestion !== undefined &&
      (objectionTo(suggestion, hearing) ?? (heard.wishes.length > 0 && !heard.named.has(keyOf(suggestion))));
    if (!isOutdated && suggestion !== undefined) return state;
    return { ...state, question: withSuggestion(question, undefined, heard.note) };
  }
  // Only a default gives way. Another suggestion has a reason of its own, which the card gives.
  const isDefault = source === undefined && question.reason === undefined;
  if (suggestion !== undefined && !isDefault && !sameValue(suggestion, said.value) && !objectionTo(suggestion, hearing))
    return state;
  const isOffered = !options || question.multiple || options.some(({ value }) => sameValue(value, said.value));
  if (isOffered)
    return {
      ...state,
      question: withSuggestion(question, said),
      blocks: state.blocks && !(question.type === "text" && source === undefined),
    };
  const tied = options.flatMap(({ value, source }) => (source === undefined ? [] : { value, source }));
  if (tied.length === 0) return state;
  return open(
    field,
    offer,
    { reason: question.reason, rivals: [...tied, { value: said.value, source: THE_USER }], blocks: true },
    situation,
  );
}

/** A field that has a value or a question already. What a person answered, or the schema fixes, stands. */
export function heed(state: Settled | Open, proposals: Proposal[], hearing: Hearing): Settled | Open {
  if (state.kind === "open") return heedOpen(state, proposals, hearing);
  if (state.source === "person" || state.source === "derived" || holdsMask(state.value)) return state;
  const conflict = conflictWith(state, hearing);
  return conflict ? open(hearing.field, hearing.offer, conflict, hearing.situation) : state;
}

/** The question about an optional field, if leaving it out would go against the user's words. */
export function bringUp(hearing: Hearing): Open | undefined {
  const { field, offer, situation } = hearing;
  const { shape } = offer;
  const fallback = shape.default ?? (shape.type === "boolean" ? false : null);
  const said = suggestionOf(hearing);
  const objection = fallback === null ? undefined : objectionTo(fallback, hearing);
  const suggested = said && { suggestion: said.value, fromWords: said.words };
  const ask = (doubt: Doubt, leaveOut: Json): Open => {
    const asked = open(field, offer, { ...doubt, ...suggested }, situation);
    return { ...asked, question: { ...asked.question, leaveOut } };
  };
  if (objection) {
    const reason = `The default is ${quote(labelOf(fallback, shape))}, but the user said ${quote(objection.words)}.`;
    return ask({ reason }, fallback);
  }
  const replacesRisk = said?.clarity === "plain" && isRisky(field, shape, fallback);
  if (!said || !(said.clarity === "pointed" || replacesRisk) || fulfils(fallback, said, shape)) return undefined;
  const rivals = [{ value: said.value }, { value: LEFT_OUT, label: "Leave it out" }];
  const leaveOut = shape.type === "boolean" ? fallback : LEFT_OUT;
  return ask({ reason: "This is optional, and the agent left it out.", rivals }, leaveOut);
}
