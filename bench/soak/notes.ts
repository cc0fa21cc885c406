// What the clients sent and were told. None of it comes from the record, which is held against it afterwards.
import type { Scope } from "@/lib/contract/scopes";

/** Each kind of client has a project of its own, so that its rules touch no other. */
export const PROJECTS = ["gates", "runs", "scopes", "elsewhere", "budgets", "owners", "erasure", "slack"] as const;
/** In cents, for each customer. */
export const BUDGET = 1000;

export type Project = (typeof PROJECTS)[number];

export interface Asked {
  project: Project;
  agent: string;
  owner?: string;
  runId?: string;
  repo?: string;
  command?: string;
  refund?: { customer: string; cents: number };
  /** What may approve it besides a person. */
  mayPassBy?: "routine" | "scope" | "budget";
  /** What had been acknowledged before it was sent, and was not lifted until its reply. */
  barredBy?: "pause" | "stop" | "never" | "revocation";
  /** The person whom a `notRequester` rule bars. Such a card goes to the others. */
  requester?: string;
  signaturesNeeded?: number;
}

/** What must be refused whenever it is tried. */
export type Attempt =
  | "an agent's answer"
  | "a claim of another action"
  | "a suspension by another than the claimant"
  | "a resumption of what still runs"
  | "a plain claim of what is suspended"
  | "a claim after a stop"
  | "a resumption after a stop"
  | "a look at another's card"
  | "an answer to another's card"
  | "a requester's yes"
  | "a claim after erasure"
  | "a repeat after erasure";

export interface Click {
  name: string;
  /** How the record must name the channel and the member. */
  credential: string;
  reply: "yes" | "no";
  hasArrived: boolean;
}

/** The notes on one decision. People go by their names. */
export interface Account {
  /** Absent if no create was acknowledged with its id. */
  asked?: Asked;
  firstStatus?: string;
  statuses: Set<string>;
  /** Whether or not they heard back. */
  yesSentBy: Set<string>;
  /** The answers that a server acknowledged, as `status by name`. */
  answers: string[];
  /** The idempotency keys of the claims that a server acknowledged. */
  claims: Set<string>;
  /** How many of those a server acknowledged as suspended. */
  suspensions: number;
  /** Its agent claimed it, and again after each suspension, and nothing stood in the way. */
  mustBeClaimed?: boolean;
  /** A server acknowledged its outcome. */
  isReported?: boolean;
  refused: Attempt[];
  accepted: Attempt[];
  /** Whose replies held its id. An owned agent counts as its owner. */
  shownTo: Set<string>;
  /** What was sent with an answer. */
  gave?: { kind: "grant" | "never"; scope: Scope; by: string };
  clicks: Click[];
  /** Once an erasure was acknowledged. */
  erasure?: { marker: string; wasOnEveryPage: boolean; stillOn: string[] };
}

export interface DiskFault {
  kind: "write" | "sync" | "full";
  isLasting: boolean;
}

export interface FaultAccount extends DiskFault {
  /** How many system calls it made fail. */
  strikes: number;
  /** While a lasting one held: each server's health, from its first 503 on. */
  health: number[][];
  /** A create that was sent after a lasting one had struck was acknowledged before it was lifted. */
  tookAWrite: boolean;
  endedInKill: boolean;
  hasRecovered: boolean;
}

export class Notes {
  readonly accounts = new Map<string, Account>();
  /** By runId: the acknowledged changes, as the types of their events. */
  readonly steerings = new Map<string, string[]>();
  /** By owner: whose replies held the word that only that owner's private cards have. */
  readonly privateWordShownTo = new Map<string, Set<string>>();
  readonly faults: FaultAccount[] = [];
  /** What no client should ever meet, such as a 500. */
  readonly mishaps: string[] = [];
  creates = 0;
  kills = 0;

  /** A long soak says at once that it has failed. */
  mishap(what: string): void {
    this.mishaps.push(what);
    console.log(`  MISHAP at ${new Date().toISOString()}: ${what}`);
  }

  account(id: string): Account {
    const account = this.accounts.get(id) ?? {
      statuses: new Set(),
      yesSentBy: new Set(),
      answers: [],
      claims: new Set(),
      suspensions: 0,
      refused: [],
      accepted: [],
      shownTo: new Set(),
      clicks: [],
    };
    this.accounts.set(id, account);
    return account;
  }
}
