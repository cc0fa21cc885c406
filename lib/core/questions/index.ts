export { checkSkill } from "./check-skill";
export { detectChangeType } from "./detect";
export { agendaOf } from "./agenda";
export { renderMenu } from "./render-menu";
export { parseReply } from "./replies";
export { checkAnswersFully as checkAnswers } from "./schema/text-check";
export { summarize } from "./summarize";
export type { Agenda, AgendaInput, QuestionContext } from "./types";
