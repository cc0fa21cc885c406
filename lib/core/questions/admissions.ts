import type { Effect } from "@/lib/contract/effects";
import { isJsonObject, type Json } from "@/lib/contract/json";
import type { Found } from "@/lib/core/actions/findings";
import { readChosenWords } from "@/lib/core/policy/chosen-words";
import { isRoutine } from "@/lib/core/actions/effects";
import { declared } from "@/lib/core/policy/evidence";
import { readTitle } from "@/lib/core/actions/read-title";
import { splitName } from "@/lib/core/actions/word-set";
import type { Choice, Field, Shape } from "./model";
import type { AgendaInput } from "./types";
import { asList } from "./values";

/** Under one of these names, even free text picks what is done. Elsewhere it is content, and may say anything. */
const PICKS_A_DEED = /(?:^| )(?:action|operation|op|method|verb|mode|strategy|policy|behaviou?r|conflict|exists)s?$/;
/** A switch such as `show_delete` or `can_publish` describes something, and does nothing. */
const ONLY_DESCRIBES = /^(?:is|has|was|can|show|include|list|warn|log|ask|prompt) /;

export function wordsOfChoice({ value, label }: Choice): string[] {
  return typeof value === "string" && value !== label ? [value, label] : [label];
}

/** For a value that no menu describes, however deeply it is nested. */
function deedsNamedIn(name: string, value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => deedsNamedIn(name, item));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, item]) => deedsNamedIn(key, item));
  if (value === true) return ONLY_DESCRIBES.test(splitName(name).join(" ")) ? [] : [name];
  return typeof value === "string" && PICKS_A_DEED.test(splitName(name).join(" ")) ? [value] : [];
}

/** What the words of a schema's value admit to. `isSpokenFor` leaves out an option whose effects are known. */
export function admissionsOfValue(
  { path }: Field,
  { menu, multiple, inside, role }: Shape,
  value: Json,
  isSpokenFor: (choice: Choice) => boolean = () => false,
): Found[] {
  const texts = (multiple ? asList(value) : [value]).flatMap((item) => {
    const choice = menu.find(item);
    if (choice && isSpokenFor(choice)) return [];
    return choice && typeof item !== "boolean" ? wordsOfChoice(choice) : deedsNamedIn(path.at(-1) ?? "", item);
  });
  return [...new Set([...texts, ...(inside?.optionsIn(value) ?? [])])].flatMap((text) =>
    readChosenWords(text, { namesAnAction: role === "action" }),
  );
}

/**
 * Where a request only asks, the person picks a sentence knowing what it says, and "Remove the unused helper" needs no
 * second look. Only what a title would admit to as beyond undoing brings a gate after it.
 */
function admissionsOfAnswer({ menu, multiple }: Shape, value: Json): Found[] {
  const chosen = (multiple ? asList(value) : [value]).flatMap((item) => menu.find(item) ?? []);
  return chosen
    .flatMap(wordsOfChoice)
    .flatMap(readTitle)
    .filter(({ effect }) => effect === "irreversible");
}

export function risksAmong(effects: Effect[]): Found[] {
  return effects.filter((effect) => !isRoutine(effect)).flatMap(declared);
}

/** The risks that choosing a field's value adds, beyond what its schema declares. */
export function admissionsOf(field: Field, chosen: { value: Json; shape: Shape }, input: AgendaInput): Found[] {
  const { value, shape } = chosen;
  const { request, context } = input;
  if (field.isListed && !(request.action ?? request.skill ?? request.schema)) return admissionsOfAnswer(shape, value);
  // An admin who gave an option effects of its own has said what its name means.
  const isByAdmin = !field.isListed && context.skill?.byAdmin === true;
  return admissionsOfValue(field, shape, value, ({ effects }) => isByAdmin && effects.length > 0);
}

/** Whether an answer is a plain no, going by what the person read and not by the value behind it. */
export function declines({ value, shape }: { value: Json; shape: Shape }): boolean {
  return /^(?:no|not now|don['’]t|do not|cancel|skip)\b/i.test(shape.menu.find(value)?.label ?? "");
}
