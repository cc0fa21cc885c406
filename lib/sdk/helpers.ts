// What an agent can work out for itself before it asks. Nothing here talks to a server.
export type { Branch, Control, Member, Option, Question, SettledValue } from "@/lib/contract/question";
export type { Signals } from "@/lib/contract/request";
export { calculateConfidence, confidenceLevel, shouldAsk } from "@/lib/core/policy/confidence";
export { detectChangeType, detectIssueIdConfidence, isIssueId, isQuotedString } from "@/lib/core/questions/detect";
export { fuzzyMatch } from "@/lib/core/questions/match";
export { renderMenu } from "@/lib/core/questions/render-menu";
export { checkAnswers, parseReply } from "@/lib/core/questions/replies";
export { summarize } from "@/lib/core/questions/summarize";
export { validateTransition } from "@/lib/core/questions/transition";
export { Refusal } from "@/lib/core/refusal";
export { menuQuestion, renderConfidence, renderDecision, renderProposal, isConfirmed } from "./agent-helpers/display";
export { StructuredError } from "./agent-helpers/structured-error";
