import type { Json, JsonObject } from "@/lib/contract/json";
import type { ListedQuestion } from "@/lib/contract/question";
import { snakeCaseCall, textOf, unknownEvent, type Conversation, type Dialect } from "@/lib/cli/hook/dialect";
import { isObject } from "@/lib/sdk/is-object";

/** In the other modes nobody may be at the terminal, or a prompt may answer itself. */
const PROMPTING_MODES: unknown[] = ["default", "acceptEdits", "plan"];

export const claudeCode: Dialect = {
  defaultTimeoutSeconds: 600,

  read(payload) {
    const call = snakeCaseCall(payload);
    switch (payload.hook_event_name) {
      case "PreToolUse":
        return {
          kind: "before",
          call,
          canPromptLocally: PROMPTING_MODES.includes(payload.permission_mode),
          isPlanning: payload.permission_mode === "plan",
        };
      case "PostToolUse":
        return { kind: "after", call, outcome: { status: "succeeded" } };
      case "PostToolUseFailure":
        return { kind: "after", call, outcome: { status: "failed", detail: textOf(payload.error) } };
      default:
        throw unknownEvent(payload);
    }
  },

  write(ruling) {
    if (ruling.kind === "silent") return undefined;
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: ruling.kind === "ask-locally" ? "ask" : ruling.kind,
        permissionDecisionReason: ruling.reason,
        ...(ruling.kind === "allow" && { updatedInput: ruling.input, additionalContext: ruling.remark }),
      },
    };
  },

  converse({ tool, input }) {
    if (tool === "AskUserQuestion") return menu(input);
    return tool === "ExitPlanMode" ? planGate(input) : undefined;
  },
};

function menu(input: JsonObject): Conversation {
  const asked = objectsIn(input.questions);
  const questions = asked.map(toQuestion);
  if (questions.length === 0) throw new Error("AskUserQuestion holds no questions.");
  return {
    request: { title: questions[0]?.title.slice(0, 500).toWellFormed(), questions },
    answered(parameters) {
      const answers = questions.map(({ id, title }) => [title, [parameters[id]].flat().join(", ")]);
      return { ...input, answers: Object.fromEntries(answers) };
    },
  };
}

function toQuestion({ question, header, multiSelect, options }: JsonObject, index: number): ListedQuestion {
  return {
    id: `q${index + 1}`,
    title: textOf(question) ?? "",
    header: textOf(header),
    multiple: multiSelect === true,
    allowOther: true,
    options: objectsIn(options).map(({ label, description }) => ({
      label: textOf(label) ?? "",
      description: textOf(description),
    })),
  };
}

function planGate(input: JsonObject): Conversation {
  const plan = textOf(input.plan);
  return {
    request: { title: "Go ahead with this plan?", details: plan ?? "The agent sent no plan.", ask: "always" },
    // A bare `allow` leaves Claude Code's own dialog in place; one that carries the input does not.
    answered: () => input,
  };
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
