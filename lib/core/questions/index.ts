export { checkSkill } from "./check-skill";
export { detectChangeType } from "./detect";
export { planQuestions } from "./plan";
export { renderMenu } from "./render-menu";
export { checkAnswers, parseReply } from "./replies";
export { summarize } from "./summarize";
export type { Plan, PlanInput, QuestionContext } from "./types";
