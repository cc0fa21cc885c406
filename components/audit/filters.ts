import { formatDateTime, formatSeconds } from "@/components/ui/format";
import { useUrlState } from "@/components/ui/use-url-state";
import { type DecisionFilter, decisionFilterShape } from "@/lib/contract/listing";
import { NO_OWNER } from "@/lib/contract/owner";
import { type End, isWholeDay } from "./local-dates";

export type FilterName = keyof DecisionFilter;
export type Filters = Record<FilterName, string>;

const FILTER_NAMES = Object.keys(decisionFilterShape) as FilterName[];
export const NO_FILTERS = Object.fromEntries(FILTER_NAMES.map((name) => [name, ""])) as Filters;

/** The page's address takes the same filters as the API's list, but for its days: send them `withMoments`. */
export function useFilters(): [Filters, (changes: Partial<Filters>) => void] {
  return useUrlState(FILTER_NAMES);
}

export function auditHref(filter: Record<string, string>): string {
  return `/audit?${new URLSearchParams(filter)}`;
}

const exactTime =
  (word: string, end: End) =>
  (value: string): string | false =>
    !isWholeDay(value, end) && `${word} ${Number.isNaN(Date.parse(value)) ? value : formatDateTime(value)}`;

const WITHOUT_CONTROL: Partial<Record<FilterName, (value: string) => string | false>> = {
  owner: (value) => (value === NO_OWNER ? "Agents with no owner" : `Agents of ${value}`),
  observed: (value) => (value === "true" ? "Only observed calls" : "Without observed calls"),
  card: () => "Put to a person",
  retryOf: () => "Next tries of one decision",
  kind: () => "The same kind of card",
  said: (value) => `Said ${value}`,
  flag: (value) => (value === "hasty" ? "High risk, approved within 2 s of opening" : "High risk, approved unopened"),
  fingerprint: () => "The same request",
  minSeconds: (value) => `Took ${formatSeconds(Number(value))} or more`,
  maxSeconds: (value) => `Took under ${formatSeconds(Number(value))}`,
  confidence: (value) => `Confidence: ${value}`,
  suggestion: (value) => `Suggestion ${value}`,
  from: exactTime("From", "from"),
  to: exactTime("To", "to"),
};

/** The filters that only a link can set, in words. */
export function linkedFilters(filters: Filters): { name: FilterName; words: string }[] {
  return FILTER_NAMES.flatMap((name) => {
    const words = filters[name] && WITHOUT_CONTROL[name]?.(filters[name]);
    return words ? { name, words } : [];
  });
}
