import type { Difference } from "@/lib/contract/audit";
import { isJsonObject, type Json } from "@/lib/contract/json";
import { hasCode } from "@/lib/core/actions/parts";
import { assess } from "@/lib/core/decision/assess";
import type { JudgedEvent } from "@/lib/core/decision/events";
import { readAgain } from "@/lib/core/decision/intake";
import type { Assessment, DecisionState } from "@/lib/core/decision/state";
import { JUDGE_VERSION } from "@/lib/core/policy";
import type { Reading } from "@/lib/core/actions/types";
import type { JudgeContext } from "@/lib/core/policy/types";
import { own } from "@/lib/core/questions/values";
import { SAYSO_ITSELF } from "@/lib/core/actions/scoping/destinations";

type Mismatch = Pick<Difference, "path" | "recorded" | "recomputed">;

function compare(recorded: Json, recomputed: Json, path: string[]): Mismatch[] {
  if (isJsonObject(recorded) && isJsonObject(recomputed)) {
    return [...new Set([...Object.keys(recorded), ...Object.keys(recomputed)])].flatMap((key) =>
      compare(own(recorded, key) ?? null, own(recomputed, key) ?? null, [...path, key]),
    );
  }
  if (Array.isArray(recorded) && Array.isArray(recomputed) && recorded.length === recomputed.length) {
    return recorded.flatMap((item, index) => compare(item, recomputed[index] ?? null, [...path, String(index)]));
  }
  // Formats 1 and 2 recorded no codes.
  if (recorded === null && /^verdict\.findings\.\d+\.code$/.test(path.join("."))) return [];
  return recorded === recomputed ? [] : [{ path: path.join("."), recorded, recomputed }];
}

function asStored(value: object): Json {
  return JSON.parse(JSON.stringify(value));
}

function touchesSayso({ parts }: Reading): boolean {
  return parts.some(({ findings }) =>
    findings.some(
      (finding) =>
        finding.place === SAYSO_ITSELF || hasCode(finding, "touches-sayso-data", "deletes-sayso-data", "browses-sayso"),
    ),
  );
}

/** The server's data folder and address are not recorded, so an action that was stopped for touching either keeps its reading. */
export function readOffline(state: DecisionState, judgeContext: JudgeContext): Reading {
  return touchesSayso(state.reading) ? state.reading : readAgain(state, { judgeContext, protectedPaths: [] });
}

function changesAt(state: DecisionState, event: JudgedEvent, judgeContext: JudgeContext): Mismatch[] {
  if (event.type === "decision.created") {
    const { denials, assessment, mode } = event.data;
    const again = assess({ ...state, reading: readOffline(state, judgeContext) }, judgeContext, denials);
    return compare(asStored({ ...assessment, mode }), asStored({ ...again.assessment, mode: again.mode }), []);
  }
  const { assessment } = event.data;
  const followsEdit = state.steps.at(-2)?.type === "action.edited";
  const reading = followsEdit ? readOffline(state, judgeContext) : state.reading;
  return compare(asStored(assessment), asStored(assess({ ...state, reading }, judgeContext).assessment), []);
}

function earnsApproval({ stage, verdict }: Assessment): boolean {
  if (stage === null) return verdict.kind === "EXEC_AUTO";
  return stage.kind === "gate" && stage.approvals.given >= stage.approvals.needed;
}

/** An approval must have been earned. `state` is the one that it led to. */
export function checkApproval(state: DecisionState, seq: number): Difference[] {
  if (earnsApproval(state.assessment) && !state.step?.waitsFor.length) return [];
  return [{ seq, path: "status", recorded: "approved", recomputed: "pending", drift: false }];
}

/** Works out an event's verdict and menu again from its recorded inputs. `state` is the one that the event led to. */
export function recompute(
  state: DecisionState,
  event: JudgedEvent,
  judgeContext: JudgeContext,
  seq: number,
): Difference[] {
  const drift = judgeContext.judgeVersion !== JUDGE_VERSION;
  try {
    return changesAt(state, event, judgeContext).map((change) => ({ seq, ...change, drift }));
  } catch (error) {
    const recomputed = `Refused: ${error instanceof Error ? error.message : String(error)}`;
    return [{ seq, path: "verdict", recorded: state.assessment.verdict.kind, recomputed, drift }];
  }
}
