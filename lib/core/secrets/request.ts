import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import { risksInTitle } from "@/lib/core/title-risks";
import { findSecrets } from "./find";
import type { SecretsContext } from "./json";
import { mapStrings } from "./map-strings";
import { holdsToken, maskJson, maskSecrets, takeSecrets } from "./mask";
import { Repeats } from "./repeats";
import { withMasks } from "./secret";

/** What a request offers as answers, or is known by, is handed back or looked up. Only a token is masked there. */
const HANDED_BACK = [
  "schema",
  "questions",
  "skill",
  "template",
  "transition",
  "runId",
  "callId",
  "parentId",
  "retryOf",
] as const;
const VALUE_KEY = /^(?:value|suggestion|when|default|const|enum)$/;

function isValue(keys: string[]): boolean {
  return keys.some((key, index) => VALUE_KEY.test(key) && keys[index - 1] !== "properties");
}

/** The words of a question or a schema, which are only ever read. */
function isWording(keys: string[]): boolean {
  return /^(?:title|header|description)$/.test(keys.at(-1) ?? "") && !isValue(keys);
}

function stringsIn(value: unknown, isWanted: (keys: string[]) => boolean): string[] {
  const strings: string[] = [];
  mapStrings(value, (text, keys) => {
    if (isWanted(keys)) strings.push(text);
    return text;
  });
  return strings;
}

/**
 * A password of `production` must not take that word out of a title that admits to a risk, so such a title keeps its plain
 * words, or else all its repeats.
 */
function withRisksInSight(masked: string, title: string, secrets: string[]): string {
  if (masked === title) return title;
  const risks = risksInTitle(title).length;
  if (risksInTitle(masked).length >= risks) return masked;
  const found = findSecrets(title);
  const withRepeats = withMasks(title, found);
  const all = [...secrets, ...found.map(({ start, end }) => title.slice(start, end))];
  const withPlainWords = new Repeats(all.filter((secret) => !/^[A-Za-z -]+$/.test(secret))).maskProse(withRepeats);
  return risksInTitle(withPlainWords).length >= risks ? withPlainWords : withRepeats;
}

/** The request as it is recorded. One without secrets is returned as it is. `passwords` were taken out of it already. */
export function maskRequest(
  request: DecisionRequest,
  skill?: SkillDefinition,
  passwords: string[] = [],
): { request: DecisionRequest; secrets: SecretsContext } {
  const { schema, questions, title } = request;
  const isOption = (keys: string[]): boolean => isValue(keys) || /^(?:options|label)$/.test(keys.at(-1) ?? "");
  const offered = new Set(stringsIn([schema, questions, skill?.schema], isOption));
  const inWording = takeSecrets(stringsIn([schema, questions], isWording)).secrets.map(({ value }) => value);
  const elsewhere = [...passwords, ...inWording];

  const handedBack = HANDED_BACK.filter((key) => request[key] !== undefined);
  const rest = { ...request, ...Object.fromEntries(handedBack.map((key) => [key, undefined])) };
  const context: SecretsContext = { offered, searched: new Map() };
  const { masked, secrets } = takeSecrets(rest, { ...context, known: elsewhere });
  const known = [...secrets.map(({ value }) => value), ...elsewhere];

  const repeats = new Repeats(known);
  const maskWording = (text: string, keys: string[]): string => {
    if (!isWording(keys)) return text;
    const hidden = repeats.maskProse(maskSecrets(text));
    return keys.join() === "title" ? withRisksInSight(hidden, text, known) : hidden;
  };
  const kept = handedBack.map((key) => {
    const part = known.length === 0 ? request[key] : mapStrings(request[key], maskWording);
    return [key, holdsToken(part) ? maskJson(part) : part] as const;
  });
  const isSame = masked === rest && kept.every(([key, part]) => part === request[key]);
  const shownTitle = title && withRisksInSight(masked.title ?? "", title, known);
  const recorded = isSame ? request : { ...masked, ...Object.fromEntries(kept), title: shownTitle };
  const clean = isSame && known.length === 0 ? request.action : undefined;
  return { request: recorded, secrets: { ...context, known, clean } };
}
