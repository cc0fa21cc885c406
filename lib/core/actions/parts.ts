// Findings as a reading records them, and back.
import { RECORDED_DETAILS, type RecordedDetails, type RecordedFinding } from "@/lib/contract/events/judging";
import type { Finding } from "@/lib/contract/verdict";
import type { FindingCode } from "./catalogue";
import { isRoutine } from "./effects";
import { EDITS, type Found, READS } from "./findings";
import { MAX_EXCERPT } from "./limits";
import { codeOfReleased } from "./released-findings";
import type { Part } from "./types";
import { isStorable, scopeKeysOf } from "./scoping/keys";

const MAX_DETAIL = 300;

/** Nearly every call has one of these, so their sentences are not recorded. */
const ROUTINE_SENTENCES = new Map<string | undefined, string>(
  [...READS, ...EDITS].map(({ code, sentence }) => [code, sentence]),
);

function excerptOf(text: string): string {
  return text.slice(0, MAX_EXCERPT).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
}

/** A detail is whole or absent, since the start of a path names another place. */
function recordableDetails(details: RecordedDetails): RecordedDetails | undefined {
  const kept = RECORDED_DETAILS.filter((key) => {
    const value = details[key];
    return typeof value === "string" ? value.length <= MAX_DETAIL && value.isWellFormed() : value;
  });
  return kept.length > 0 ? Object.fromEntries(kept.map((key) => [key, details[key]])) : undefined;
}

/** Slicing can cut a character in two, and half of one cannot be hashed into the record. */
export function recordable({ code, effect, sentence, details, excerpt, price, place }: Found): RecordedFinding {
  if (ROUTINE_SENTENCES.has(code)) return { code, effect };
  const finding: RecordedFinding = { code, effect, sentence: sentence.toWellFormed() };
  const kept = recordableDetails(details);
  if (kept) finding.details = kept;
  if (excerpt && !isRoutine(effect)) finding.excerpt = excerptOf(excerpt);
  if (price) finding.price = price.toWellFormed();
  if (place !== undefined && isStorable(place)) finding.place = place;
  return finding;
}

export function hasCode(finding: RecordedFinding, ...codes: FindingCode[]): boolean {
  const code = finding.code ?? codeOfReleased(finding);
  return codes.some((one) => one === code);
}

/** As a verdict shows it. */
export function shownFinding({ code, effect, sentence, excerpt, price }: RecordedFinding): Finding {
  const finding: Finding = { effect, sentence: sentence ?? ROUTINE_SENTENCES.get(code) ?? "" };
  if (code !== undefined) finding.code = code;
  if (excerpt !== undefined) finding.excerpt = excerpt;
  if (price !== undefined) finding.price = price;
  return finding;
}

/** Those that every unknown finding has. */
function sharedScopeKeys(unknown: Found[]): string[] {
  const [first = [], ...others] = unknown.map(scopeKeysOf);
  return first.filter((key) => isStorable(key) && others.every((keys) => keys.includes(key)));
}

/** A part can be remembered only if one key accounts for all that is unknown in it. */
export function partOf(findings: Found[], rest: Pick<Part, "command" | "spellings"> = {}): Part {
  const unknown = findings.filter(({ effect }) => effect === "unknown");
  const grantKey = unknown[0]?.grantKey;
  const isOneKey = grantKey !== undefined && unknown.every((finding) => finding.grantKey === grantKey);
  const part: Part = { findings: findings.map(recordable) };
  if (rest.command !== undefined) part.command = rest.command.toWellFormed();
  if (rest.spellings?.length) part.spellings = rest.spellings.map((spelling) => spelling.toWellFormed());
  if (findings.some(({ unread }) => unread)) part.unread = true;
  if (findings.some(({ opensShell }) => opensShell)) part.opensShell = true;
  else if (isOneKey && isStorable(grantKey)) part.grantKey = grantKey;
  const keys = part.opensShell ? [] : sharedScopeKeys(unknown);
  if (keys.join() !== (part.grantKey ?? "")) part.scopeKeys = keys;
  return part;
}
