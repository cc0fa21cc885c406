import { useState } from "react";

/**
 * The items in the order in which they were first seen, with newcomers first. Busy runs overtake each other with every
 * call, and a list that followed that could be neither read nor clicked. While `isFrozen`, newcomers go last.
 */
export function useSteadyOrder<Item>(items: Item[], keyOf: (item: Item) => string, isFrozen: boolean): Item[] {
  const [order, setOrder] = useState<string[]>([]);
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  const keys = [...byKey.keys()];
  const known = new Set(order);
  const kept = order.filter((key) => byKey.has(key));
  // Those below every known one are an older page, and no newcomers.
  const lastKnown = isFrozen ? -1 : keys.findLastIndex((key) => known.has(key));
  const newcomers = (some: string[]): string[] => some.filter((key) => !known.has(key));
  const next = [...newcomers(keys.slice(0, lastKnown + 1)), ...kept, ...newcomers(keys.slice(lastKnown + 1))];
  const settled = isFrozen ? order : next;
  if (settled.length !== order.length || settled.some((key, at) => key !== order[at])) setOrder(settled);
  return next.flatMap((key) => byKey.get(key) ?? []);
}
