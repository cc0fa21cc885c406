import type { Effect } from "@/lib/contract/effects";
import type { Json } from "@/lib/contract/json";
import { ruleSchema, type Condition, type Rule } from "@/lib/contract/policy";

export interface ConditionForm {
  path: string;
  op: Condition["op"];
  value: string;
}

/** A rule as its fields hold it: all text, and empty where the rule leaves a key out. */
export interface RuleForm extends Record<
  "id" | "agent" | "tool" | "skill" | "command" | "effect" | "message" | "maxPerDay" | "approvals" | "approvers",
  string
> {
  then: Rule["then"];
  where: ConditionForm[];
  waives: Effect[];
}

/** `5000` is a number and `usd` is text. Quotes make text of what would be a number. */
function parseValue(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

export function formatValue(value: Json): string {
  if (Array.isArray(value))
    return value.some((item) => String(item).includes(",")) ? JSON.stringify(value) : value.map(formatValue).join(", ");
  return typeof value === "string" && value !== "" && parseValue(value) === value ? value : JSON.stringify(value);
}

export function splitList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

function conditionOf({ path, op, value }: ConditionForm): Condition {
  const parsed = parseValue(value);
  return { path, op, value: op === "in" && !Array.isArray(parsed) ? splitList(value).map(parseValue) : parsed };
}

export function formOf({ id, then, match, where = [], waives = [], ...rest }: Rule): RuleForm {
  return {
    id,
    then,
    agent: match.agent ?? "",
    tool: match.tool ?? "",
    skill: match.skill ?? "",
    command: match.command ?? "",
    effect: match.effect ?? "",
    where: where.map((condition) => ({ ...condition, value: formatValue(condition.value) })),
    waives,
    message: rest.message ?? "",
    maxPerDay: String(rest.maxPerDay ?? ""),
    approvals: String(rest.approvals ?? ""),
    approvers: rest.approvers?.join(", ") ?? "",
  };
}

function filled(fields: Record<string, string | unknown[]>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => (typeof value === "string" ? value.trim() : value).length > 0),
  );
}

function counted(name: string, text: string): Record<string, number> {
  return text.trim() === "" ? {} : { [name]: Number(text) };
}

/** The rule that the form describes, or what is wrong with it by the path of each field. */
export function ruleOf(form: RuleForm, takenIds: string[]): { rule?: Rule; errors: Map<string, string> } {
  const { id, then, agent, tool, skill, command, effect, message, waives } = form;
  const parsed = ruleSchema.safeParse({
    id,
    then,
    match: filled({ agent, tool, skill, command, effect }),
    ...filled({ where: form.where.map(conditionOf), message }),
    ...(then === "allow" && { ...filled({ waives }), ...counted("maxPerDay", form.maxPerDay) }),
    ...((then === "ask" || then === "stop") && {
      ...filled({ approvers: splitList(form.approvers) }),
      ...counted("approvals", form.approvals),
    }),
  });
  const errors = new Map(
    parsed.error?.issues.map(({ path, message: cause }) => [
      path.slice(0, path[0] === "where" ? 2 : 1).join("."),
      cause,
    ]),
  );
  if (takenIds.includes(id.trim())) errors.set("id", "Another rule has this name");
  return { rule: errors.size === 0 ? parsed.data : undefined, errors };
}
