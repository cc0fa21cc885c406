export { checkSkill } from "./check-skill";
export { detectChangeType } from "./detect";
export { planQuestions } from "./plan";
export { renderMenu } from "./render-menu";
export { parseReply } from "./replies";
export { checkAnswersFully as checkAnswers } from "./schema/text-check";
export { summarize } from "./summarize";
export type { Plan, PlanInput, QuestionContext } from "./types";
