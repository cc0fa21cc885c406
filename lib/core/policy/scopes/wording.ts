// What a scope or a never covers, in words. These are made when they are shown, and not recorded.
import type { Decision, GateStage, ShownGate } from "@/lib/contract/decision";
import { type Offer, type Scope, SCOPE_DAYS, SCOPES } from "@/lib/contract/scopes";
import { OWN_REMOTE } from "@/lib/core/actions/scoping/destinations";
import { kindOf, subjectOf } from "@/lib/core/actions/scoping/keys";
import type { DecisionState } from "@/lib/core/decision/state";
import { listAll } from "@/lib/core/lists";
import { isLasting } from "./coverage";
import { scriptPathOf } from "./lapses";
import { reachOfMine } from "./mine";
import { describeStopped, neverKeysOf } from "./nevers";
import { describeProject } from "./project-name";
import { UNNAMED_PROJECT } from "@/lib/core/actions/paths";
import { runnerOfFile } from "@/lib/core/actions/task-files/names";

export function describeAllowed(key: string): string {
  const subject = subjectOf(key);
  const [first = "", second = "", ...rest] = subject.split(" ");
  switch (kindOf(key)) {
    case "tool":
      return `the tool ${subject}`;
    case "skill":
      return `the skill ${subject}`;
    case "digest":
      return `the script ${[second, ...rest].join(" ")} with this exact text`;
    case "script": {
      const path = scriptPathOf(key).replace(UNNAMED_PROJECT, ".");
      return `${runnerOfFile(path) ? "one task of" : "the script"} ${path} (unread)`;
    }
    case "tasks":
      return `the tasks of ${scriptPathOf(key).replace(UNNAMED_PROJECT, ".")} (unread) that are named as builds, tests, installs or other routine work`;
    case "built":
      return `the program ${[second, ...rest].join(" ")}${first === "-" ? "" : ` ${first}`}`;
    case "folder":
      return `edits, builds and commits in ${subject}`;
    case "push":
      return `ordinary pushes of ${first} to ${second === OWN_REMOTE ? "its remote" : second}`;
    case "comments":
      return `comments on pull request ${first}${second.startsWith("/") ? "" : ` of ${second}`}`;
    case "port":
      return `requests, clicks and page scripts on localhost:${subject}`;
    case "site":
      return `following links, picking views and searching in a browser that was sent to ${subject} (and wherever its links lead)`;
    default:
      return subject;
  }
}

const ENDS_WHEN: Partial<Record<ReturnType<typeof kindOf>, string>> = {
  script: "writes to that file",
  tasks: "writes to that file",
  built: "replaces the program other than by compiling it",
  push: "changes the remote or writes a secret",
  comments: "changes the remote or writes a secret",
  port: "opens a tunnel there",
};

function forWhom(scope: Scope, state: DecisionState): string {
  if (scope === "run") return `this run of ${state.agent.name}`;
  const mine = scope === "mine" && reachOfMine(state);
  return mine ? `${mine.owner.name}'s agents in ${mine.repo}` : `every agent in ${describeProject(state.project)}`;
}

/** Beside a card that shows one command, a bare name would read as that command and no other. */
export function describeOffered(keys: string[]): string {
  const takesArguments = (key: string): boolean => /^(?:program|built|tool|skill)$/.test(kindOf(key));
  const open = keys.filter(takesArguments).map(describeAllowed);
  const others = keys.filter((key) => !takesArguments(key)).map(describeAllowed);
  return listAll(open.length > 0 ? [...others, `${listAll(open)} with any ordinary arguments`] : others);
}

function describeScope(scope: Scope, keys: string[], state: DecisionState): Offer {
  const ends = [...new Set(keys.flatMap((key) => ENDS_WHEN[kindOf(key)] ?? []))];
  const until = ends.length > 0 ? `, or until it ${ends.join(" or ")}` : "";
  const time = `${scope === "run" ? "up to " : ""}${SCOPE_DAYS[scope]} days`;
  return {
    scope,
    covers: `Allows ${describeOffered(keys)} for ${forWhom(scope, state)}, for ${time}${until}.`,
  };
}

/** The keys that each scope on offer would remember. */
export function keysOnOffer(state: DecisionState, stage: GateStage, scope: Scope): string[] {
  if (scope === "run") return stage.forRun ?? [];
  if (scope === "project") return stage.rememberable;
  // A folder means the same in one person's next run, though not in everyone's.
  const keys = stage.forRun ?? stage.rememberable;
  return reachOfMine(state) && keys.every((key) => isLasting(key) || kindOf(key) === "folder") ? keys : [];
}

/** A model that writes its own requests could name another run next time. */
export function neverScopesOf(state: DecisionState): Scope[] {
  const run = state.request.runId !== undefined && !state.reading.fromModel;
  const isOffered = { run, mine: reachOfMine(state) !== undefined, project: true };
  return SCOPES.filter((scope) => isOffered[scope]);
}

function showGate(stage: GateStage, state: DecisionState): ShownGate {
  const { forRun: _forRun, ruled, ...shown } = stage;
  const stopped = listAll(neverKeysOf(state, state.id, ruled).map(describeStopped));
  return {
    ...shown,
    scopes: SCOPES.flatMap((scope) => {
      const keys = keysOnOffer(state, stage, scope);
      return keys.length > 0 ? describeScope(scope, keys, state) : [];
    }),
    nevers: neverScopesOf(state).map((scope) => ({
      scope,
      covers: `Stops ${stopped} for ${forWhom(scope, state)}, until someone revokes this.`,
    })),
  };
}

export function showStage(state: DecisionState): Decision["stage"] {
  const { stage } = state.assessment;
  return stage?.kind === "gate" ? showGate(stage, state) : stage;
}
