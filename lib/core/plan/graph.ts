import type { StepLinks } from "@/lib/contract/batch";
import { nearestNames } from "@/lib/core/questions/match";
import { quote } from "@/lib/core/questions/values";
import { refuseField } from "@/lib/core/refusal";

type Links = { key?: string | null; dependsOn?: string[] };

/** Each after all that it depends on, and otherwise as sent. A key that none of them has is passed over. */
export function inDependencyOrder<Step>(steps: Step[], linksOf: (step: Step) => Links | undefined): Step[] {
  const byKey = new Map(steps.map((step) => [linksOf(step)?.key, step]));
  const placed = new Set<Step>();
  function place(step: Step, path: Step[]): void {
    if (placed.has(step)) return;
    if (path.includes(step)) {
      const circle = [...path.slice(path.indexOf(step)), step].map((one) => quote(linksOf(one)?.key ?? ""));
      const cause = `These steps depend on each other in a circle: ${circle.join(" → ")}.`;
      throw refuseField("invalid_request", `items.${steps.indexOf(step)}.dependsOn`, cause);
    }
    for (const key of linksOf(step)?.dependsOn ?? []) {
      const dependency = byKey.get(key);
      if (dependency) place(dependency, [...path, step]);
    }
    placed.add(step);
  }
  for (const step of steps) place(step, []);
  return [...placed];
}

/** Refuses a doubled key, an unknown one, and a circle. */
export function checkLinks(items: StepLinks[]): void {
  const keys = items.flatMap(({ key }) => key ?? []);
  for (const [at, { key, dependsOn = [] }] of items.entries()) {
    if (key !== undefined && items.findIndex((item) => item.key === key) < at)
      throw refuseField("invalid_request", `items.${at}.key`, `Two steps have the key ${quote(key)}.`);
    const unknown = dependsOn.filter((wanted) => !keys.includes(wanted));
    if (unknown[0] === undefined) continue;
    const cause = `No step has the key ${unknown.map((wanted) => quote(wanted)).join(" or ")}.`;
    const hints = { availableOptions: keys, suggestions: nearestNames(unknown[0], keys) };
    throw refuseField("invalid_request", `items.${at}.dependsOn`, cause, hints);
  }
  inDependencyOrder(items, (item) => item);
}

/** The steps that depend on a key, however indirectly. */
export function dependentsOf<Step>(key: string, steps: Step[], linksOf: (step: Step) => Links | undefined): Step[] {
  const reached = new Set<Links["key"]>([key]);
  return inDependencyOrder(steps, linksOf).filter((step) => {
    const links = linksOf(step);
    return links?.dependsOn?.some((wanted) => reached.has(wanted)) && reached.add(links.key);
  });
}
