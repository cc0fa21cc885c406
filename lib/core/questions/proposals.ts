import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import { refuseField } from "@/lib/core/refusal";
import type { FieldSet } from "./field-set";
import { findName, fuzzyMatch, nearestNames } from "./match";
import { type Field, memberId, simpleField, wholeShape } from "./model";
import { fold, own, put, quote } from "./values";

const MAX_OTHER_KEYS = 1000;
/** Only Sayso can say that a value came from these. */
const RESERVED_SOURCES = new Set(["person", "derived", "carried", "template", "action"]);

/** A value that someone other than a person puts forward for a field. */
export interface Proposal {
  value: Json;
  source: string;
  /** Absent for the action's input and a transition. They rank with the highest: contradicting them is a tie. */
  priority?: number;
  confidence?: number;
}

type Origin = Omit<Proposal, "value">;

/** What a request proposes, sorted by field. A key that the schema does not name becomes a field of its own. */
export class Proposals {
  private readonly byField = new Map<Field, Proposal[]>();
  private readonly objects = new Map<Field, JsonObject>();
  private others = 0;

  constructor(private readonly fields: FieldSet) {
    this.objects.set(fields.root, {});
  }

  of(field: Field): Proposal[] {
    return this.byField.get(field) ?? [];
  }

  get hasOthers(): boolean {
    return this.others > 0;
  }

  /** What was sent for a group's members, if anything was sent for the group. */
  sentFor(group: Field): JsonObject | undefined {
    return this.objects.get(group);
  }

  add(field: Field, proposal: Proposal, path = field.id): void {
    const { value, ...origin } = proposal;
    if (value === null && field.shape.faultIn(null)) return;
    if (field.isGroup && isJsonObject(value)) return this.addMembers(field, value, origin, path);
    if (field.isGroup && value !== null) throw refuseField("invalid_request", path, "It must be an object.");
    this.byField.set(field, [...this.of(field), proposal]);
    if (field.parent) put(this.open(field.parent), field.path.at(-1) ?? "", value);
  }

  addMembers(group: Field, values: JsonObject, origin: Origin, path: string): void {
    this.open(group);
    const isAction = origin.source === "action";
    for (const [name, value] of Object.entries(values)) {
      const at = `${path}.${name}`;
      const known = this.fields.get(memberId(group, name));
      if (isAction && (!known || known.isListed) && group === this.fields.root) continue;
      if (!known && value === null && group.isClosed) continue;
      this.add(known ?? this.addOther(group, name, at), { ...origin, value }, at);
    }
  }

  addOther(group: Field, name: string, path: string): Field {
    if (group.isClosed) throw this.refuseUnknown(memberId(group, name), path);
    if (++this.others > MAX_OTHER_KEYS) {
      throw refuseField("invalid_request", path, `At most ${MAX_OTHER_KEYS} values can be outside the schema.`);
    }
    const field = simpleField([...group.path, name], group.shapeOfOther?.(name) ?? wholeShape(name), { parent: group });
    this.fields.add([field]);
    return field;
  }

  refuseUnknown(id: string, path: string): Error {
    const ids = this.fields.all().map((field) => field.id);
    const hints = { availableOptions: ids, suggestions: nearestNames(id, ids) };
    const { match } = fuzzyMatch(id, ids);
    const hint = match === null ? "" : ` Did you mean ${quote(match)}?`;
    return refuseField("invalid_request", path, `The schema has no field ${quote(id)}.${hint}`, hints);
  }

  private open(group: Field): JsonObject {
    const sent = this.objects.get(group) ?? {};
    this.objects.set(group, sent);
    if (group.parent) put(this.open(group.parent), group.path.at(-1) ?? "", sent);
    return sent;
  }
}

function templateNamed(name: string, skill: SkillDefinition | undefined): JsonObject {
  const names = Object.keys(skill?.templates ?? {});
  const match = findName(name, names);
  const values = match === undefined ? undefined : own(skill?.templates, match);
  if (values) return values;
  const cause = skill ? `This skill has no template ${quote(name)}.` : "A template needs a skill.";
  throw refuseField("invalid_request", "template", cause, {
    availableOptions: names,
    suggestions: nearestNames(name, names),
  });
}

export function gatherProposals(
  request: DecisionRequest,
  skill: SkillDefinition | undefined,
  fields: FieldSet,
): Proposals {
  const proposals = new Proposals(fields);
  const { root } = fields;
  if (request.template !== undefined) {
    proposals.addMembers(
      root,
      templateNamed(request.template, skill),
      { source: "template", priority: -Infinity },
      "template",
    );
  }
  proposals.addMembers(root, request.values ?? {}, { source: "agent", priority: 0 }, "values");
  for (const [at, { field: id, source = "agent", priority = 0, ...rest }] of (request.candidates ?? []).entries()) {
    const path = `candidates.${at}.field`;
    if (!fields.get(id) && (skill ?? request.schema)) throw proposals.refuseUnknown(id, path);
    const origin = { source: RESERVED_SOURCES.has(fold(source)) ? "agent" : source, priority };
    proposals.add(fields.get(id) ?? proposals.addOther(root, id, path), { ...rest, ...origin }, path);
  }
  for (const { id, suggestion, confidence } of request.questions ?? []) {
    const field = fields.get(id);
    if (field && suggestion !== undefined)
      proposals.add(field, { value: suggestion, source: "agent", priority: 0, confidence });
  }
  proposals.addMembers(root, request.action?.input ?? {}, { source: "action" }, "action.input");
  return proposals;
}
