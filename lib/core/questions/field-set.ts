import type { Json } from "@/lib/contract/json";
import type { ProblemCode } from "@/lib/contract/problem";
import { refuseField } from "@/lib/core/refusal";
import { nearestNames } from "./match";
import type { Condition, Field, Shape, WrittenWhen } from "./model";
import { spend } from "./schema/budget";
import { asList, quote } from "./values";

const MAX_CHAIN = 100;

type Equals = Extract<Condition, { kind: "equals" }>;

/** A field's shape with no condition met, and with each of its conditional schemas in turn. */
export function shapesOf(field: Field): Shape[] {
  spend(field.layers.length ** 2);
  return [
    field.shape,
    ...field.layers.map((_, only) => field.shapeWith(field.layers.map((_layer, at) => at === only))),
  ];
}

/** The fields of one request by id, in order, with each `when` tied to the fields that it names. */
export class FieldSet {
  private readonly byId: Map<string, Field>;
  private readonly links = new Map<Field, Map<string, Equals[]>>();

  /** `root` is the group of all parameters. A `base` is shared between requests, and is never changed. */
  constructor(
    readonly root: Field,
    private readonly base?: FieldSet,
  ) {
    this.byId = new Map(base?.byId);
  }

  get(id: string): Field | undefined {
    return this.byId.get(id);
  }

  all(): Field[] {
    return [...this.byId.values()];
  }

  /** A group's members, and theirs. */
  inside(group: Field): Field[] {
    spend(this.byId.size);
    const isInside = ({ parent }: Field): boolean => parent === group || (parent !== undefined && isInside(parent));
    return this.all().filter(isInside);
  }

  /** Adds fields, or refuses them with this code if a `when` names nothing or leads in a circle. */
  add(fields: Field[], code: ProblemCode = "invalid_request"): void {
    for (const field of fields) this.byId.set(field.id, field);
    for (const field of fields) {
      const ofChoices = shapesOf(field).flatMap(({ menu }) => menu.choices.flatMap(({ when }) => when ?? []));
      const written = [...field.when, ...ofChoices];
      if (written.length === 0) continue;
      this.links.set(field, new Map(written.map((when) => [when.path, this.link(when, field, code)])));
    }
    this.refuseCycles(code);
  }

  conditionsOf(when: WrittenWhen, field: Field): Equals[] {
    return this.links.get(field)?.get(when.path) ?? this.base?.conditionsOf(when, field) ?? [];
  }

  /** A name is looked for beside the field first, and then in each group around it. */
  private find(name: string, from: Field): Field | undefined {
    const ids = from.path.map((_, depth) => [...from.path.slice(0, depth), name].join("."));
    return ids.map((id) => this.get(id)).findLast((field) => field !== undefined);
  }

  private link({ rule, path }: WrittenWhen, field: Field, code: ProblemCode): Equals[] {
    return Object.entries(rule).map(([name, wanted]) => {
      const other = this.find(name, field);
      if (!other || other.isGroup) {
        const suggestions = nearestNames(name, [...this.byId.keys()]);
        throw refuseField(code, path, `There is no question or field ${quote(name)}.`, { suggestions });
      }
      const shapes = shapesOf(other);
      const toValue = (value: Json): Json => {
        spend(shapes.length);
        for (const { menu } of shapes) {
          const choice = menu.named(value);
          if (choice) return choice.value;
        }
        const isClosed = ({ type, allowOther }: Shape): boolean =>
          (type === "choice" && !allowOther) || type === "boolean";
        if (!shapes.every(isClosed)) return value;
        const availableOptions = other.shape.menu.choices.map(({ label }) => label);
        throw refuseField(code, path, `${quote(name)} can never be ${quote(value)}.`, { availableOptions });
      };
      if (asList(wanted).length === 0) throw refuseField(code, path, `It lists no value of ${quote(name)}.`);
      return { kind: "equals", field: other.id, values: asList(wanted).map(toValue) };
    });
  }

  private refuseCycles(code: ProblemCode): void {
    const cleared = new Set<Field>();
    const visit = (field: Field | undefined, trail: string[], via: string): void => {
      if (!field || cleared.has(field)) return;
      if (field.path.length > 0 && trail.includes(field.id)) {
        const cycle = [...trail.slice(trail.indexOf(field.id)), field.id].join(" → ");
        throw refuseField(code, via, `These wait for one another in a cycle: ${cycle}.`);
      }
      if (trail.length > MAX_CHAIN)
        throw refuseField(code, via, `More than ${MAX_CHAIN} wait for one another in a row.`);
      const onward = [...trail, field.id];
      visit(field.parent, onward, via);
      for (const [path, conditions] of this.links.get(field) ?? []) {
        for (const condition of conditions) visit(this.get(condition.field), onward, path);
      }
      cleared.add(field);
    };
    for (const field of this.links.keys()) visit(field, [], "");
  }
}
