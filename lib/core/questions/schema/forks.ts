// Where an object can be filled in several ways and no field says which, a person is asked.
import type { JsonObject } from "@/lib/contract/json";
import { type Field, type Fork, memberId, Menu, plainChoice, simpleField } from "@/lib/core/questions/model";
import { spend } from "./budget";
import { firstKeyword, humanise, typesOf } from "./entry-of";
import { requiredNames, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";

const PREFIX = "which:";

export interface Ways {
  branches: SchemaNode[];
  waysFor: Fork["waysFor"];
}

/** Such a question's answer is no parameter. */
export function isForkId(id: string): boolean {
  return id.startsWith(PREFIX);
}

function namesIn(nodes: SchemaNode[]): Set<string> {
  return new Set([...requiredNames(nodes), ...nodes.flatMap(({ properties }) => [...(properties?.keys() ?? [])])]);
}

/** The branch that the agent's values fit, or else those that they have most begun to fill. */
export function waysOfUnion(all: SchemaNode[], validator: Validator): Ways {
  const branches = all.filter((branch) => typesOf(unwrap([branch]))?.includes("object") ?? true);
  const names = branches.map((branch) => [...namesIn(unwrap([branch]))]);
  const waysFor = (sent: JsonObject): number[] => {
    const fitting = branches.findIndex((branch) => !validator.faultIn(branch, sent));
    if (fitting >= 0) return [fitting];
    const begun = names.map((list) => list.filter((name) => Object.hasOwn(sent, name)).length);
    const most = Math.max(...begun);
    return begun.flatMap((count, at) => (count === most ? at : []));
  };
  return { branches, waysFor };
}

/** Any one optional field makes up an object that is one short of its `minProperties`. */
export function waysToMinimum(node: SchemaNode): Ways | undefined {
  const { minProperties = 0, required = [] } = node.keywords;
  if (minProperties <= required.length) return undefined;
  const optional = [...(node.properties?.keys() ?? [])].filter((name) => !required.includes(name));
  const waysFor = (sent: JsonObject): number[] => {
    const present = new Set([...required, ...Object.keys(sent)]);
    return present.size === minProperties - 1 ? optional.flatMap((name, at) => (present.has(name) ? [] : at)) : [];
  };
  return { branches: optional.map((name) => ({ path: node.path, keywords: { required: [name] } })), waysFor };
}

/** Names each branch by its own title, or else by what it needs that not all do. No two get the same name. */
function titlesOf(branches: SchemaNode[][], owner: SchemaNode): string[] {
  const needs = branches.map((nodes) => new Set(requiredNames(nodes)));
  const titleOfField = (name: string): string => owner.properties?.get(name)?.keywords.title?.trim() || humanise(name);
  const seen = new Map<string, number>();
  return branches.map((nodes, at) => {
    const needed = [...(needs[at] ?? [])];
    spend(needed.length * needs.length);
    const own = needed.filter((name) => !needs.every((others) => others.has(name)));
    const title =
      firstKeyword(nodes, "title")?.trim() ||
      (own.length > 0 ? own : needed).map(titleOfField).join(" and ") ||
      "Other";
    const count = (seen.get(title) ?? 0) + 1;
    seen.set(title, count);
    return count > 1 ? `${title} (${count})` : title;
  });
}

/** `number` counts the forks of one group. The options are in the order of the branches. */
export function forkOf({ branches, waysFor }: Ways, owner: SchemaNode, group: Field, number: number): Fork {
  const unwrapped = branches.map((branch) => unwrap([branch]));
  const choices = titlesOf(unwrapped, owner).map((title, at) => ({
    ...plainChoice(title),
    description: firstKeyword(unwrapped[at] ?? [], "description"),
  }));
  const field = simpleField([PREFIX + memberId(group, String(number))], {
    type: "choice",
    title: "Which will you give?",
    header: group.parent && group.path.map(humanise).join(" › "),
    menu: new Menu(choices),
    effects: [],
    faultIn: () => undefined,
  });
  return { field, group, waysFor };
}
