import type { Json } from "@/lib/contract/json";
import type { Choice, Shape } from "./model";
import { readAnswer } from "./read-answer";
import { asList, keyOf, quote, readBoolean } from "./values";

/** A field as it stands after the answers so far. */
export interface Offer {
  shape: Shape;
  /** The choices that earlier answers leave. */
  choices: Set<Choice>;
  /** Why a value that the field knows of is not on offer, if it is not. */
  ruledOut: (value: Json) => string | undefined;
}

/** What a proposed value means for a field: how closely it fits, and whether that is only a guess. */
export type Meaning = { value: Json; fit: number; isGuess: boolean };
export type Misfit = { reason: string; couldBe?: Choice[] };

function certain(value: Json): Meaning {
  return { value, fit: 100, isGuess: false };
}

function misfit(value: Json, fault: string, { isSecret }: Shape): Misfit {
  return { reason: `${isSecret ? "The value given" : quote(value)} ${fault}.` };
}

function interpretOption(given: Json, offer: Offer): Meaning | Misfit {
  const { menu, allowOther, role } = offer.shape;
  const barred = offer.ruledOut(given);
  if (barred) return { reason: barred };
  const { items, kind, confidence } = menu.match(given);
  const isExact = kind === "exact" || kind === "alias";
  if (allowOther && !isExact && typeof given === "string") return certain(given);

  const [choice, rival] = items;
  if (!choice) return misfit(given, "is not one of the options", offer.shape);
  if (rival) return { reason: `${quote(given)} could mean more than one of these.`, couldBe: items };
  if (!offer.choices.has(choice)) return { reason: offer.ruledOut(choice.value) ?? `${quote(given)} is not on offer.` };
  // The start of a number is another number: 10 is not short for 100.
  const isShortFor = kind === "prefix" && role !== "entity" && typeof given === "string" && !/\d\s*$/.test(given);
  return { value: choice.value, fit: confidence, isGuess: !isExact && !isShortFor };
}

function interpretOptions(given: Json, offer: Offer): Meaning | Misfit {
  const meanings: Meaning[] = [];
  for (const item of asList(given)) {
    const meaning = interpretOption(item, offer);
    if ("reason" in meaning) return meaning;
    meanings.push(meaning);
  }
  return {
    value: meanings.map(({ value }) => value),
    fit: meanings.reduce((least, { fit }) => Math.min(least, fit), 100),
    isGuess: meanings.some(({ isGuess }) => isGuess),
  };
}

function interpretEntry(given: Json, shape: Shape): Meaning {
  if (shape.type === "whole" || !shape.faultIn(given)) return certain(given);
  const isNumberForText = shape.type === "text" && typeof given === "number";
  const reading = readAnswer(isNumberForText ? keyOf(given) : given, { ...shape, type: shape.type });
  // "12" is 12 beyond doubt. Text or a list that had to be changed to fit is for a person to see.
  return "value" in reading ? { ...certain(reading.value), isGuess: shape.type !== "number" } : certain(given);
}

export function interpret(given: Json, offer: Offer): Meaning | Misfit {
  const { shape } = offer;
  if (given === null && !shape.faultIn(null)) return certain(null);
  const meaning =
    shape.type === "boolean" || shape.type === "choice"
      ? (shape.multiple ? interpretOptions : interpretOption)(
          shape.type === "boolean" ? (readBoolean(given) ?? given) : given,
          offer,
        )
      : interpretEntry(given, shape);
  if ("reason" in meaning) return meaning;
  const fault = shape.faultIn(meaning.value);
  if (fault) return misfit(given, `does not fit: it ${fault}`, shape);
  return shape.type === "boolean" && meaning.fit < 100 ? { ...meaning, isGuess: true } : meaning;
}

/** What keeps a value from being the field's exactly as it is, as the rest of a sentence about the field. */
export function faultInOffer(value: Json, { shape, choices, ruledOut }: Offer): string | undefined {
  const fault = shape.faultIn(value);
  if (fault || shape.type !== "choice" || value === null) return fault;
  const stray = (shape.multiple ? asList(value) : [value]).find((item) => {
    const choice = shape.menu.find(item);
    return choice ? !choices.has(choice) : !shape.allowOther || ruledOut(item) !== undefined;
  });
  return stray === undefined ? undefined : `has no option ${quote(stray)}`;
}
