import { parseReply, type Agenda, type AgendaInput, agendaOf, type QuestionContext } from "@/lib/core/questions";
import { Refusal } from "@/lib/core/refusal";

type Extra = Partial<Omit<AgendaInput, "request" | "context">> & Partial<QuestionContext>;

export function plan(
  request: object,
  { answers = [], threshold = 80, effects = [], askedAt = "2026-03-04T23:30:00.000Z", ...context }: Extra = {},
): Agenda {
  return agendaOf({
    request,
    context: { skill: null, history: [], carried: [], retry: null, ...context },
    threshold,
    askedAt,
    answers,
    effects,
  });
}

/** The plan after one reply, or one object of answers, for each stage. */
export function play(request: object, replies: (string | object)[], extra: Extra = {}): Agenda {
  const answers: any[] = [];
  for (const reply of replies) {
    answers.push(typeof reply === "string" ? parseReply(reply, plan(request, { ...extra, answers }).questions) : reply);
  }
  return plan(request, { ...extra, answers });
}

/** An object schema in which every property is required. */
export function requiring(properties: object, rest: object = {}): any {
  return { type: "object", properties, required: Object.keys(properties), ...rest };
}

export function skillOf(definition: any, name = "skill"): Pick<QuestionContext, "skill"> {
  return { skill: { name, version: 1, byAdmin: true, definition } };
}

export function ids({ questions }: Agenda): string[] {
  return questions.map(({ id }) => id);
}

export function menu({ questions }: Agenda, at = 0): string[] {
  return questions[at]!.options!.map(({ label }) => label);
}

export function refusalOf(work: () => unknown): Refusal {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error("It was not refused");
}
