export type { Decision, Result, Status } from "@/lib/contract/decision";
export type { Effect } from "@/lib/contract/effects";
export type { Action, DecisionRequest } from "@/lib/contract/request";
export type { RunContext } from "@/lib/contract/run-context";
export type { AskOptions, ClaimedApproval } from "./client";
export type { ConnectionOptions } from "./connection";
export { NotApprovedError, SaysoError } from "./errors";
export type { ClaimedStep, PlanOptions, PlanStep, StepResult } from "./plan";
export { Sayso, type Choice, type Context, type GuardOptions } from "./sayso";
