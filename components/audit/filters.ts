import { formatDateTime } from "@/components/ui/format";
import { useUrlState } from "@/components/ui/use-url-state";
import { type DecisionFilter, decisionFilterShape } from "@/lib/contract/listing";
import { NO_OWNER } from "@/lib/contract/owner";
import { formatSeconds } from "./format";

export type FilterName = keyof DecisionFilter;
export type Filters = Record<FilterName, string>;

const FILTER_NAMES = Object.keys(decisionFilterShape) as FilterName[];
export const NO_FILTERS = Object.fromEntries(FILTER_NAMES.map((name) => [name, ""])) as Filters;

/** The page's address takes the same filters as the API's list. */
export function useFilters(): [Filters, (changes: Partial<Filters>) => void] {
  return useUrlState(FILTER_NAMES);
}

export function auditHref(filter: Record<string, string>): string {
  return `/audit?${new URLSearchParams(filter)}`;
}

const exactTime =
  (word: string) =>
  (value: string): string | false =>
    value.length > 10 && `${word} ${Number.isNaN(Date.parse(value)) ? value : formatDateTime(value)}`;

const WITHOUT_CONTROL: Partial<Record<FilterName, (value: string) => string | false>> = {
  decidedBy: (value) => (value === "rule" ? "Needed no person" : "Settled by a person"),
  owner: (value) => (value === NO_OWNER ? "Agents with no owner" : `Agents of ${value}`),
  observed: (value) => (value === "true" ? "Only observed calls" : "Without observed calls"),
  card: () => "Put to a person",
  kind: () => "The same kind of card",
  said: (value) => `Said ${value}`,
  flag: (value) => (value === "hasty" ? "High risk, approved within 2 s" : "High risk, approved unopened"),
  fingerprint: () => "The same request",
  minSeconds: (value) => `Took ${formatSeconds(Number(value))} or more`,
  maxSeconds: (value) => `Took under ${formatSeconds(Number(value))}`,
  confidence: (value) => `Confidence: ${value}`,
  suggestion: (value) => `Suggestion ${value}`,
  from: exactTime("From"),
  to: exactTime("To"),
};

/** The filters that only a link can set, in words. */
export function linkedFilters(filters: Filters): { name: FilterName; words: string }[] {
  return FILTER_NAMES.flatMap((name) => {
    const words = filters[name] && WITHOUT_CONTROL[name]?.(filters[name]);
    return words ? { name, words } : [];
  });
}
