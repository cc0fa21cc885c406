// Describes how a whole value is entered: a list of objects, a map, a tuple, a union, or a value of any type.
import type { Json } from "@/lib/contract/json";
import type { Branch, Control, Member, Option } from "@/lib/contract/question";
import type { Choice } from "@/lib/core/questions/model";
import { withoutGaps } from "@/lib/core/questions/values";
import { withTitles } from "./branch-titles";
import { spend } from "./budget";
import { bounds, type Entry, entryOf, firstKeyword, humanise, limitsOf, typesOf } from "./entry-of";
import type { JsonType, Keywords } from "./keywords";
import {
  allowsNothing,
  branchesOf,
  descendantsOf,
  isSecret,
  requiredNames,
  type SchemaNode,
  schemasForKey,
  unwrap,
} from "./read-schema";
import type { Validator } from "./validator";

/** Past these, a part is entered as JSON. Recursive and shared `$defs` unfold without end. */
const MAX_DEPTH = 8;
const MAX_UNFOLDINGS = 3;
const MAX_PARTS = 500;
const OPTIONS_PER_PART = 10;
const STEPS_PER_PART = 100;

/** A schema with no `type` still shows by its other keywords what it expects. */
const TYPE_HINTS: [JsonType, (keyof Keywords)[]][] = [
  ["object", ["properties", "required", "additionalProperties", "patternProperties", "propertyNames"]],
  ["array", ["items", "prefixItems", "minItems"]],
  ["string", ["pattern", "format", "minLength", "maxLength"]],
  ["number", ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]],
];
const ONLY_NULL: Control = { type: "choice", options: [{ label: "None", value: null }] };

/** A value's schemas as written, and unwrapped with each union that is already decided taken out. */
interface Subject {
  parts: SchemaNode[];
  nodes: SchemaNode[];
  /** The `nodes` of each value around it. */
  around: SchemaNode[][];
}

function ofType(type: JsonType): SchemaNode {
  return { path: "schema", keywords: { type: [type] } };
}

function toOption({ label, value, description, safe, effects }: Choice): Option {
  const distinct = effects.length > 0 ? [...new Set(effects)] : undefined;
  return withoutGaps({ label, value, description, safe: safe || undefined, effects: distinct });
}

function toControl({ menu, type, ...rules }: Entry): Control | undefined {
  const options = menu?.choices.map(toOption);
  if (type === "whole" || (options?.length === 0 && !rules.allowOther)) return undefined;
  return withoutGaps({ type, options, ...rules });
}

/** Cheaper than validating, which would compile every part. It errs only towards no. */
function namesNull(node: SchemaNode): boolean {
  const { keywords, ref, anyOf, oneOf } = node;
  const inner = [...(ref ? [ref] : []), ...(anyOf ?? oneOf ?? [])];
  spend(inner.length);
  return (
    (keywords.type?.includes("null") ?? false) || (keywords.enum?.includes(null) ?? false) || inner.some(namesNull)
  );
}

/** Each method gives nothing for a value that cannot be entered: it needs a secret, or nothing fits. */
class ControlBuilder {
  size = 0;

  constructor(
    private readonly validator: Validator,
    private readonly maxDepth: number,
  ) {}

  of(parts: SchemaNode[], around: SchemaNode[][]): Control | undefined {
    const control = this.describe({ parts, nodes: unwrap(parts), around });
    const isNullable = control && control !== ONLY_NULL && parts.some(namesNull) && this.allows(parts, null);
    return isNullable ? { ...control, nullable: true } : control;
  }

  private allows(parts: SchemaNode[], value: Json): boolean {
    return parts.every((part) => !this.validator.faultIn(part, value));
  }

  private describe(subject: Subject): Control | undefined {
    const { parts, nodes, around } = subject;
    spend(STEPS_PER_PART);
    this.size++;
    if (nodes.some((node) => isSecret(node) || allowsNothing(node))) return undefined;
    const entry = entryOf(nodes, (value) => this.allows(parts, value), this.validator);
    const union = nodes.find((node) => branchesOf(node).length > 1);
    this.size += (entry.menu?.choices.length ?? 0) / OPTIONS_PER_PART;
    if (entry.type !== "whole" && (entry.menu || !union)) return toControl(entry);

    const hinted = TYPE_HINTS.find(([, names]) => names.some((name) => firstKeyword(nodes, name) !== undefined));
    const named = typesOf(nodes);
    const types = named ?? (hinted && [hinted[0]]);
    const unfoldings = around.filter((outer) => outer.some((node) => nodes.includes(node))).length;
    const isFull = this.size > MAX_PARTS && around.length > 0;
    if (isFull || around.length >= this.maxDepth || unfoldings >= MAX_UNFOLDINGS || !(types ?? union))
      return descendantsOf(parts).some(isSecret) ? undefined : { type: "json" };
    if (union) return this.union(subject, union);
    if (types?.length === 0) return this.allows(parts, null) ? ONLY_NULL : undefined;
    if (named?.join() === "array") return this.array(subject);
    if (named?.join() === "object") return this.object(subject);
    return this.either((types ?? []).map((type) => this.describe({ ...subject, nodes: [...nodes, ofType(type)] })));
  }

  private union({ parts, nodes, around }: Subject, union: SchemaNode): Control | undefined {
    const decided = { ...union, ...(union.oneOf ? { oneOf: undefined } : { anyOf: undefined }) };
    const rest = nodes.map((node) => (node === union ? decided : node));
    return this.either(
      branchesOf(union).map((branch) => {
        const own = unwrap([branch]).filter((node) => !nodes.includes(node));
        const control = this.describe({ parts: [...parts, branch], nodes: [...own, ...rest], around });
        const about = { title: firstKeyword(own, "title")?.trim(), description: firstKeyword(own, "description") };
        return control && withoutGaps({ ...control, ...about });
      }),
    );
  }

  private either(controls: ((Control & Partial<Branch>) | undefined)[]): Control | undefined {
    const kinds = controls.flatMap((control) => control?.branches ?? control ?? []);
    const [only] = kinds as (Control & Partial<Branch>)[];
    if (kinds.length > 1) return { type: "union", branches: withTitles(kinds) };
    return only && withoutGaps({ ...only, title: undefined, description: undefined });
  }

  private member(name: string, title: string, parts: SchemaNode[], { nodes, around }: Subject): Member | undefined {
    const control = this.of(parts, [...around, nodes]);
    const description = firstKeyword(unwrap(parts), "description")?.trim();
    return (
      control && withoutGaps({ name, title: firstKeyword(parts, "title")?.trim() || title, description, ...control })
    );
  }

  private array(subject: Subject): Control | undefined {
    const { nodes, around } = subject;
    const counts = bounds(limitsOf(nodes, "minItems"), limitsOf(nodes, "maxItems"));
    const length = Math.max(...nodes.map(({ prefixItems = [] }) => prefixItems.length));
    const rest = nodes.flatMap(({ items }) => items ?? []);
    const item = length < (counts.max ?? Infinity) ? this.of(rest, [...around, nodes]) : undefined;
    if (length === 0) return item && { type: "list", item, ...counts };
    const members = Array.from({ length: Math.min(length, counts.max ?? length) }, (_, at) => {
      const parts = nodes.flatMap(({ prefixItems, items }) => prefixItems?.[at] ?? items ?? []);
      const member = this.member(String(at), `Item ${at + 1}`, parts, subject);
      // zod gives a tuple no `minItems`, and still wants every item.
      return member && at >= (counts.min ?? length) ? { ...member, optional: true } : member;
    });
    if (!members.every((member) => member !== undefined)) return undefined;
    const hasRest = rest.length > 0 || (counts.min ?? 0) > length;
    return withoutGaps<Control>({ type: "tuple", members, item: hasRest ? item : undefined, ...counts });
  }

  private object(subject: Subject): Control | undefined {
    const { nodes } = subject;
    const required = new Set(requiredNames(nodes));
    // What only a condition brings in is offered as optional, and the validator says when it is needed.
    const conditional = unwrap(
      nodes.flatMap((node) => [node.then ?? [], node.else ?? [], ...(node.dependentSchemas?.values() ?? [])].flat()),
    );
    const names = [...nodes, ...conditional].flatMap(({ properties }) => [...(properties?.keys() ?? [])]);
    const members: Member[] = [];
    for (const name of new Set([...names, ...required])) {
      const own = nodes.flatMap((node) => schemasForKey(node, name));
      const parts =
        own.length > 0 ? own : conditional.flatMap(({ properties }) => properties?.get(name) ?? []).slice(0, 1);
      const member = this.member(name, humanise(name), parts, subject);
      if (!member && required.has(name)) return undefined;
      // Pydantic gives a union's tag a default, and then cannot do without it.
      const isTag = member?.options?.length === 1 && !member.nullable && firstKeyword(parts, "default") !== undefined;
      if (member) members.push(required.has(name) || isTag ? member : { ...member, optional: true });
    }
    const counts = bounds(limitsOf(nodes, "minProperties"), limitsOf(nodes, "maxProperties"));
    const others = this.otherKeys(subject);
    if (members.length > 0) return { type: "object", members, ...others, ...counts };
    if (others) return { type: "map", ...others, ...counts };
    const isEmpty = !descendantsOf(nodes).some(isSecret);
    return isEmpty ? { type: "choice", options: [{ label: "Empty", value: {} }] } : undefined;
  }

  private otherKeys({ nodes, around }: Subject): Pick<Control, "key" | "item"> | undefined {
    const inner = [...around, nodes];
    const patterned = nodes.flatMap(({ patternProperties = [] }) => [...patternProperties]);
    const rest = nodes.flatMap((node) => node.additionalProperties ?? node.unevaluatedProperties ?? []);
    const takesAnyKey = patterned.length === 0 || (rest.length > 0 && !rest.some(allowsNothing));
    const item = this.either([
      ...patterned.map(([, node]) => this.of([node], inner)),
      takesAnyKey ? this.of(rest, inner) : undefined,
    ]);
    if (!item) return undefined;
    const rules = nodes.flatMap(({ propertyNames }) => propertyNames ?? []);
    const named = this.describe({ parts: rules, nodes: [...unwrap(rules), ofType("string")], around: inner });
    const key: Control = named?.options || named?.type === "text" ? named : { type: "text" };
    const sources = patterned.map(([source]) => source);
    // Flags and named groups do not survive being joined.
    const canJoin = sources.length === 1 || !sources.some((source) => source.includes("(?"));
    if (!takesAnyKey && !key.options && canJoin) key.pattern = sources.join("|");
    return Object.keys(key).length > 1 ? { key, item } : { item };
  }
}

/** As deep as fits in one question. */
export function controlOf(parts: SchemaNode[], validator: Validator): Control | undefined {
  for (let depth = MAX_DEPTH; ; depth--) {
    const builder = new ControlBuilder(validator, depth);
    const control = builder.of(parts, []);
    if (builder.size <= MAX_PARTS || depth === 1) return control;
  }
}
