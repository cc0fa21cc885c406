import type { Facts, Need } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import type { Action, DecisionRequest } from "@/lib/contract/request";
import { Consultation, type Knowledge, knowledgeOf } from "@/lib/core/actions/knowledge";
import { readAction, readContextOf } from "@/lib/core/actions/read-action";
import { readModelsAction } from "@/lib/core/actions/read-models-action";
import type { Reading } from "@/lib/core/actions/types";
import { withCheckouts } from "@/lib/core/actions/workspace";
import type { JudgeContext } from "@/lib/core/policy/types";
import { hidePasswords } from "@/lib/core/questions/passwords";
import type { QuestionContext } from "@/lib/core/questions/types";
import { Repeats } from "@/lib/core/secrets/repeats";
import { maskRequest, maskSecrets, type SecretsContext, takeSecrets } from "@/lib/core/secrets";
import type { GivenContext } from "./run-context";
import { fingerprintOf, sealOf } from "./seal";
import { requireSameDeed } from "./secret-values";
import type { DecisionState, Seal } from "./state";
import { titleOf } from "./title";
import { withCheckout } from "@/lib/core/actions/scoping/destinations";
import { kindOf, subjectOf } from "@/lib/core/actions/scoping/keys";
import { globsOfNever } from "@/lib/core/policy/scopes/nevers";

export interface ReadingInput {
  judgeContext: JudgeContext;
  protectedPaths: string[];
  ownAddresses?: string[];
}

/** What taking in an action needs from outside the core. */
export interface IntakeInput extends ReadingInput {
  salt: string;
  /** A secret of the server's, which is never recorded. */
  sealKey: string;
  /** A model wrote the whole request, with no client of Sayso's between. */
  fromModel?: true;
  /** What its run knows, if it is a call of one. */
  knowledge?: Knowledge;
  /** Only from a client that can look at the disk. */
  facts?: Facts;
  /** What is recorded and shown in the place of the request's `run`. */
  context?: GivenContext;
}

/** A request in the form that is recorded. The original goes no further. */
export interface Intake {
  request: DecisionRequest;
  title: string;
  fingerprint: string;
  reading: Reading;
  seal: Seal | null;
  /** The facts that could change the reading, and that the client has not been asked for. */
  needs: Need[];
  /** What was masked, for its context to be rid of too. */
  secrets?: string[];
}

function read(
  action: Action | undefined,
  input: ReadingInput & Pick<IntakeInput, "fromModel" | "knowledge">,
  secrets?: SecretsContext,
  consultation?: Consultation,
): Reading {
  const { judgeContext, protectedPaths, ownAddresses, fromModel, knowledge } = input;
  const { policy, grants, nevers = [] } = judgeContext;
  const scopedFolders = (): string[] => grants.flatMap(({ key }) => (kindOf(key) === "folder" ? subjectOf(key) : []));
  const context = { ...readContextOf(policy, protectedPaths), ownAddresses, secrets, knowledge, scopedFolders };
  if (nevers.length > 0 && secrets?.clean !== action) context.restrictedCommands?.push(...nevers.flatMap(globsOfNever));
  if (fromModel) return readModelsAction(action, context);
  return action ? readAction(action, context, consultation) : { parts: [] };
}

/** All that a decision's reading was told of its run. */
export function recordedKnowledge({
  request,
  reading,
}: Pick<DecisionState, "request" | "reading">): Knowledge | undefined {
  return (request.runId ?? reading.known) === undefined || reading.fromModel ? undefined : knowledgeOf(reading.known);
}

/** Reads a decision's action afresh. It cannot once a secret was masked, since the original is gone. */
export function readAgain({ request, seal, reading }: DecisionState, input: ReadingInput): Reading {
  return seal?.masked
    ? reading
    : withCheckout(
        read(request.action, {
          ...input,
          fromModel: reading.fromModel,
          knowledge: recordedKnowledge({ request, reading }),
        }),
        request.action?.cwd,
        reading.checkout,
      );
}

/** The client has masked them, and is not relied on for that. Without a `cwd`, no path can be told. */
function withClientFacts(
  knowledge: Knowledge | undefined,
  facts: Facts | undefined,
  cwd: string | undefined,
  { known }: SecretsContext,
): Knowledge | undefined {
  if (!facts || cwd === undefined) return knowledge;
  const given = facts.given?.length ? takeSecrets(facts.given, { known }).masked : [];
  return { ...(knowledge ?? knowledgeOf()), facts: given };
}

/** A mask can be longer than its secret, and the record holds no more than a request may. */
function maskText(text: string, { known = [] }: SecretsContext): string {
  return new Repeats(known).maskProse(maskSecrets(text)).slice(0, LIMITS.textLength).toWellFormed();
}

export function takeIn(given: DecisionRequest, { skill }: QuestionContext, input: IntakeInput): Intake {
  const { salt, sealKey, context } = input;
  // A secret in a prompt must not mask a word of the action, which would change how that is judged.
  const { run, text, ...original } = given;
  // The judge reads folders as they are recorded, and only those that this call gave itself.
  const checkouts = (run?.root ?? run?.worktrees) ? (context?.shared ?? context?.own ?? run) : undefined;
  const { request: hidden, passwords } = hidePasswords(original, skill?.definition.schema ?? original.schema);
  const { request, secrets } = maskRequest(hidden, skill?.definition, passwords);
  const { cwd } = request.action ?? {};
  const knowledge = withClientFacts(withCheckouts(input.knowledge, checkouts, cwd), input.facts, cwd, secrets);
  const informed = knowledge === input.knowledge ? input : { ...input, knowledge };
  const consultation = new Consultation(knowledge);
  const reading = withCheckout(read(hidden.action, informed, secrets, consultation), cwd, run);
  const { action } = original;
  if (hidden.action?.input !== action?.input) requireSameDeed(read(action, informed, secrets), reading);
  const masked = request !== original && JSON.stringify(request.action) !== JSON.stringify(action);
  return {
    request: text === undefined ? request : { ...request, text: maskText(text, secrets) },
    title: titleOf(request),
    fingerprint: fingerprintOf(request),
    reading,
    seal: action ? sealOf(action, masked, salt, sealKey) : null,
    needs: consultation.facts?.needs ?? [],
    secrets: secrets.known,
  };
}
