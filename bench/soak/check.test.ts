// A checker that cannot fail proves nothing. So a small sound history is doctored in one way at a time.
import { describe, expect, it } from "vitest";
import { sha256 } from "@/lib/core/record/chain";
import { check } from "./check";
import type { History, Recorded } from "./history";
import { type Account, type Asked, type FaultAccount, Notes } from "./notes";

const CLICK = { name: "Ana", credential: "slack:T/U1", reply: "yes", hasArrived: true } as const;
const SCOPED = { command: "frob tidy", owner: "Ana", runId: "a", repo: "shop", mayPassBy: "scope" } as const;
const OUTSIDE = {
  run: [{ runId: "b" }, { agent: "other" }, { owner: "Ben" }, { command: "quux tidy" }],
  mine: [{ repo: "blog" }, { owner: "Ben" }, { project: "elsewhere" }],
  project: [{ project: "elsewhere" }, { command: "frob list" }],
} as const;

class Story implements History {
  provider: History["provider"] = "sqlite";
  notes = new Notes();
  events: Recorded[] = [];
  rows = new Map<string, string>();
  verification = { ok: true };
  exported = '{"decisionId":"erased"}';
  messages = [{ ts: "1", words: "Approved by Ana in Slack", hasButtons: false, decisionIds: ["clicked"] }];
  fault: FaultAccount = {
    kind: "sync",
    isLasting: true,
    strikes: 3,
    health: [[503, 503]],
    tookAWrite: false,
    endedInKill: false,
    hasRecovered: true,
  };

  constructor() {
    this.sign("gate", {}, { answers: ["approved by Ana"], claims: new Set(["key"]), mustBeClaimed: true });
    this.record("decision.claimed", "gate", { keyDigest: sha256("key") });

    this.sign(
      "resumed",
      {},
      { claims: new Set(["first", "second"]), suspensions: 1, mustBeClaimed: true, isReported: true },
    );
    this.record("decision.claimed", "resumed", { keyDigest: sha256("first") });
    this.record("decision.suspended", "resumed");
    this.record("decision.claimed", "resumed", { keyDigest: sha256("second") });
    this.record("outcome.reported", "resumed");

    this.sign("unclaimed", { runId: "run" });
    this.notes.steerings.set("run", []);
    this.steer("run.stopped");
    this.steer("run.resumed");

    for (const scope of ["run", "mine", "project"] as const) {
      this.sign(`gave-${scope}`, SCOPED, { gave: { kind: "grant", scope, by: "Ana" } });
      this.record("grant.created", null, { grantId: scope, scope, fromDecision: `gave-${scope}` });
      this.pass(`by-${scope}`, SCOPED, scope);
    }
    this.pass("refund", { refund: { customer: "c", cents: 1000 }, mayPassBy: "budget" });
    this.sign("private", { owner: "Ana" }, { shownTo: new Set(["Ana"]) });
    this.sign("release", { owner: "Ben", requester: "Ben" }, { shownTo: new Set(["Ana", "Ben"]) });
    this.sign("erased", {}, { erasure: { marker: "zebra", wasOnEveryPage: true, stillOn: [] } });
    this.record("decision.erased", "erased");
    this.sign("clicked", { project: "slack" }, { clicks: [CLICK, CLICK] });
    this.event("gate.signed", "clicked").data = { credential: CLICK.credential };
    this.notes.faults.push(this.fault);
  }

  record(type: string, decisionId: string | null, data: Recorded["data"] = {}): void {
    this.events.push({ seq: this.events.length + 1, type, decisionId, by: "Ana", data });
  }

  steer(type: string): void {
    this.record(type, null, { lastCall: "unclaimed" });
    this.notes.steerings.get("run")!.push(type);
  }

  sign(id: string, asked: Partial<Asked>, told: Partial<Account> = {}): void {
    this.create(id, asked, { yesSentBy: new Set(["Ana"]), ...told });
    this.record("gate.signed", id);
    this.record("decision.approved", id);
  }

  pass(id: string, asked: Partial<Asked>, rule = "routine"): void {
    this.create(id, asked, { firstStatus: "approved" });
    this.record("decision.approved", id, { decidedBy: [{ kind: "rule", id: rule }] });
  }

  told(id: string): Account {
    return this.notes.account(id);
  }

  event(type: string, id: string | null): Recorded {
    return this.events.find((event) => event.type === type && event.decisionId === id)!;
  }

  lose(type: string, id: string | null): void {
    this.events.splice(this.events.indexOf(this.event(type, id)), 1);
  }

  private create(id: string, asked: Partial<Asked>, told: Partial<Account>): void {
    Object.assign(this.told(id), { asked: { project: "gates", agent: "bot", ...asked }, ...told });
    this.notes.creates++;
    this.rows.set(id, "approved");
    this.record("decision.created", id);
  }
}

const IN_RUN = { runId: "run", mayPassBy: "routine" } as const;

const DOCTORED: [string, (story: Story) => unknown][] = [
  ["gave 500", (s) => s.notes.mishaps.push("GET / gave 500")],
  ["requests made", (s) => s.rows.set("twin", "pending")],
  ["does not verify", (s) => (s.verification.ok = false)],
  ["acknowledged, but not recorded once", (s) => s.lose("decision.created", "gate")],
  ["settled twice", (s) => s.record("decision.denied", "gate")],
  ["left waiting", (s) => [s.lose("decision.approved", "private"), s.rows.set("private", "pending")]],
  ["its row disagrees", (s) => s.rows.set("gate", "denied")],
  ["told another ending", (s) => s.told("gate").statuses.add("cancelled")],
  ["approved with no person", (s) => s.lose("gate.signed", "gate")],
  ["without that person's yes", (s) => s.told("gate").yesSentBy.clear()],
  ["signed twice by one person", (s) => s.record("gate.signed", "clicked", { credential: CLICK.credential })],
  ["wrong number of signatures", (s) => (s.told("clicked").asked!.signaturesNeeded = 2)],
  ["answer is not the recorded one", (s) => (s.told("gate").answers = ["denied by Ben"])],
  ["claimed twice", (s) => s.record("decision.claimed", "gate")],
  ["claimed twice", (s) => s.told("erased").claims.add("one").add("two")],
  ["claim is not recorded", (s) => s.lose("decision.claimed", "gate")],
  ["no claim of its approval succeeded", (s) => s.told("gate").claims.clear()],
  ["claimed twice", (s) => s.told("resumed").claims.add("third")],
  ["no claim of its approval succeeded", (s) => s.told("resumed").claims.delete("second")],
  ["suspensions are not recorded", (s) => s.lose("decision.suspended", "resumed")],
  ["suspensions are not recorded", (s) => s.record("decision.suspended", "gate")],
  ["do not take turns", (s) => [s.lose("decision.suspended", "resumed"), s.record("decision.suspended", "resumed")]],
  ["outcome is not recorded", (s) => s.lose("outcome.reported", "resumed")],
  ["accepted an agent's answer", (s) => s.told("gate").accepted.push("an agent's answer")],

  ["after a pause was acknowledged", (s) => s.pass("call", { ...IN_RUN, barredBy: "pause" })],
  ["while its run was paused", (s) => [s.steer("run.paused"), s.pass("call", IN_RUN)]],
  ["while its run was stopped", (s) => [s.steer("run.stopped"), s.sign("call", IN_RUN)]],
  ["claimed after its run was stopped", (s) => s.record("decision.claimed", "unclaimed")],
  ["steering is not recorded", (s) => s.lose("run.stopped", null)],

  ["no person gave this", (s) => (s.told("gave-run").gave = undefined)],
  ["no person gave this", (s) => (s.event("grant.created", null).data!.scope = "project")],
  ["no person gave this", (s) => (s.event("grant.created", null).by = "Ben")],
  ["without its scope or never", (s) => s.lose("grant.created", null)],
  ["outside the reach of any scope", (s) => s.pass("call", SCOPED, "unheard-of")],
  ["after a never was acknowledged", (s) => s.pass("call", { ...SCOPED, barredBy: "never" }, "run")],
  ["never that was revoked", (s) => s.sign("call", { ...SCOPED, barredBy: "revocation" }, { firstStatus: "denied" })],

  ["1001 went through", (s) => s.pass("more", { refund: { customer: "c", cents: 1 }, mayPassBy: "budget" })],

  ["private: shown to Ben", (s) => s.told("private").shownTo.add("Ben")],
  ["Ana's cards: shown to Ben", (s) => s.notes.privateWordShownTo.set("Ana", new Set(["Ana", "Ben"]))],
  ["signed by its requester", (s) => (s.told("release").asked!.requester = "Ana")],

  ["its erasure was acknowledged", (s) => s.lose("decision.erased", "erased")],
  ["still on /runs", (s) => s.told("erased").erasure!.stillOn.push("/runs")],
  ["missing from the last export", (s) => (s.exported = "")],
  ["marker is in the last export", (s) => (s.exported += '{"title":"zebra"}')],
  ["marker is in the record", (s) => s.record("run.described", null, { scope: "zebra" })],
  ["changed after its erasure", (s) => s.record("decision.claimed", "erased")],

  ["not recorded as that click", (s) => (s.event("gate.signed", "clicked").data = { credential: "key_1" })],
  ["not recorded as that click", (s) => (s.told("clicked").clicks = [{ ...CLICK, name: "Ben" }])],
  ["not recorded as that click", (s) => (s.told("clicked").clicks = [{ ...CLICK, reply: "no" }])],
  ["how its cards ended", (s) => (s.messages[0]!.hasButtons = true)],
  ["how its cards ended", (s) => (s.messages[0]!.words = "Denied by Ana in Slack")],
  ["lost track of", (s) => s.messages.push(...["2", "3"].map((ts) => ({ ...s.messages[0]!, ts, decisionIds: [] })))],

  ["never struck", (s) => (s.fault.strikes = 0)],
  ["health never said 503", (s) => s.fault.health.push([])],
  ["health left 503", (s) => Object.assign(s.fault, { kind: "full", health: [[503, 200]] })],
  ["a write was acknowledged", (s) => (s.fault.tookAWrite = true)],
  ["did not recover", (s) => (s.fault.hasRecovered = false)],
];

describe("the soak's checker", () => {
  it("finds nothing wrong with a sound history, and says what that never tried", () => {
    const { violations, untried } = check(new Story());
    expect(violations).toEqual([]);
    expect(untried).toEqual(expect.arrayContaining(["runs: pauses", "budgets: asked past one"]));
    expect(untried).not.toContain("runs: stops");
  });

  it.each(DOCTORED)("reports %s (%#)", (violation, doctor) => {
    const story = new Story();
    doctor(story);
    expect(check(story).violations).toContainEqual(expect.stringContaining(violation));
  });

  it.each(Object.entries(OUTSIDE))("reports each way out of a scope for %s", (scope, changes) => {
    for (const change of changes) {
      const story = new Story();
      story.pass("call", { ...SCOPED, ...change }, scope);
      expect(check(story).violations).toEqual(["call: went through outside the reach of any scope"]);
    }
  });
});
