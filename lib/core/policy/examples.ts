import { isJsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import { DEFAULT_POLICY, type Example, type Rule } from "@/lib/contract/policy";
import { actionSchema, type DecisionRequest, decisionRequestSchema } from "@/lib/contract/request";
import { readAction, readContextOf } from "@/lib/core/actions/read-action";
import { Refusal } from "@/lib/core/refusal";
import { shorten } from "@/lib/core/shorten";
import { validate } from "@/lib/core/validate";
import { bareContext, bareInput } from "./bare-input";
import { gatherEvidence } from "./evidence";
import { matchesWhole } from "./rules";

export interface ExampleFault {
  /** Such as `rules.0.examples.match.1`. */
  path: string;
  /** It names the rule and the example. */
  message: string;
}

/** A command is sent by the shell tool that the rule names, if it names one, such as `Bash`. */
function requestOf(example: Example, { match: { tool = "shell" } }: Rule): DecisionRequest {
  if (isJsonObject(example)) {
    return Object.hasOwn(example, "tool")
      ? { action: validate(actionSchema, { input: {}, ...example }, "example") }
      : validate(decisionRequestSchema, example, "example");
  }
  const named = { tool, input: { command: example } };
  const isShell = readAction(named, readContextOf(DEFAULT_POLICY, [])).plainTool === "shell";
  return { action: isShell ? named : { ...named, tool: "shell" } };
}

/** An example has no project or agent, so what the rule says of those is taken to hold. */
function matchesExample(whole: Rule, example: Example): boolean {
  const rule = { ...whole, match: { ...whole.match, project: undefined, agent: undefined } };
  const request = requestOf(example, rule);
  const policy = { ...DEFAULT_POLICY, rules: [rule] };
  const reading = request.action ? readAction(request.action, readContextOf(policy, [])) : { parts: [] };
  const input = { ...bareInput(request, reading, bareContext(policy, "agent")), parameters: request.values ?? {} };
  return matchesWhole(rule, input, gatherEvidence(input));
}

function faultOf(rule: Rule, example: Example, shouldMatch: boolean): string | undefined {
  const text = JSON.stringify(example);
  const quoted = shorten(text, 200);
  if (text.length > LIMITS.exampleLength)
    return `The example ${quoted} of the rule ${rule.id} is over ${LIMITS.exampleLength} characters.`;
  try {
    if (matchesExample(rule, example) === shouldMatch) return undefined;
    return `The rule ${rule.id} ${shouldMatch ? "should match" : "should not match"} ${quoted}, but ${shouldMatch ? "does not" : "does"}.`;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `The example ${quoted} of the rule ${rule.id} is no command, request or action (${error.message}).`;
  }
}

/** Each example that its own rule gets wrong. Nothing is run. */
export function checkExamples(rules: Rule[]): ExampleFault[] {
  const all = rules.flatMap((rule, at) =>
    (["match", "notMatch"] as const).flatMap((list) =>
      (rule.examples?.[list] ?? []).map((example, n) => ({
        rule,
        example,
        list,
        path: `rules.${at}.examples.${list}.${n}`,
      })),
    ),
  );
  if (all.length > LIMITS.examplesPerPolicy)
    return [{ path: "rules", message: `A policy can have up to ${LIMITS.examplesPerPolicy} examples.` }];
  return all.flatMap(({ rule, example, list, path }) => {
    const message = faultOf(rule, example, list === "match");
    return message ? { path, message } : [];
  });
}
