import { createLocalJWKSet, compactVerify } from "jose";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { secondsAfter } from "@/lib/core/time";
import { makeCheckpointIfDue } from "./checkpoints";
import { bytesLiteral, editData } from "@/test/support/chain";
import { exportedEvents, rehash, saveIn } from "@/test/support/audit-files";
import { runCli } from "@/test/support/process";
import { TestServer } from "@/test/support/server";
import { createStorage, PROVIDERS } from "@/test/support/storage";

describe.each(PROVIDERS)("the record on %s", (provider) => {
  let server: TestServer;
  let admin: Awaited<ReturnType<TestServer["person"]>>;
  let decision: { id: string; version: number };
  /** The seq of the decision's first event. Its signature and its approval follow, and end the chain. */
  let first: number;

  beforeEach(async () => {
    server = await new TestServer().start(await createStorage(provider));
    admin = await server.person("admin");
    decision = await (await server.agent()).ask({ title: "Deploy checkout", effects: ["production"] });
    first = server.app.store.feed.seq;
    await admin.answer(decision, "1");
  });

  afterEach(async () => {
    await server.running.stop();
    await server.storage.remove();
  });

  const download = async (path: string) => saveIn(server.storage.dataDir, (await admin.get(path)).text);
  const verifyOffline = async (...flags: string[]) =>
    runCli(["audit", "verify", await download("/audit/export"), ...flags], {});
  const keepCheckpoint = async () => [
    "--checkpoint",
    await download("/audit/checkpoint"),
    "--key",
    await download("/audit/keys"),
  ];
  const moveHead = ({ seq, hash }: { seq: number; hash: string }) =>
    server.storage.sql(`DELETE FROM "Checkpoint"; UPDATE "ChainHead" SET "seq" = ${seq}, "hash" = '${hash}'`);

  it.each([
    ["data is edited", (text) => text.replace('"reply":"1"', '"reply":"2"')],
    ["author is changed", `UPDATE "Event" SET "actor" = 'usr_other' WHERE "seq" = $N`],
    ["data is no longer JSON", () => '{"cut'],
    ["data is blanked", () => "null"],
    ["data holds a number that overflows", () => '{"n":1e999}'],
    ["data no longer unpacks", `UPDATE "Content" SET "body" = substr("body", 1, 9) WHERE "seq" = $N`],
    ["row is removed", `DELETE FROM "Event" WHERE "seq" = $N`],
    [
      "row is swapped with the next",
      `UPDATE "Event" SET "seq" = 999 WHERE "seq" = $N; UPDATE "Event" SET "seq" = $N WHERE "seq" = $N + 1;
       UPDATE "Event" SET "seq" = $N + 1 WHERE "seq" = 999`,
    ],
  ])("names the event whose %s: online, offline and in its replay", async (_what, change) => {
    const seq = first + 1;
    if (typeof change === "string") await server.storage.sql(change.replaceAll("$N", String(seq)));
    else await editData(server.storage, seq, change);

    const verification = await admin.ok("GET", "/audit/verify");
    expect(verification).toMatchObject({ ok: false, events: seq - 1, firstBad: seq });
    expect((await admin.ok("GET", "/audit/status")).lastVerification).toEqual(verification);
    expect(await verifyOffline()).toMatchObject({ code: 1, stderr: expect.stringContaining(`Event ${seq} `) });
    expect(await admin.ok("GET", `/decisions/${decision.id}/replay`)).toMatchObject({ verified: false, firstBad: seq });
  });

  it.each([
    ["a short record", undefined],
    ["a long record", 1_000_000],
  ])("signs %s only while it verifies, on demand or on schedule", async (_what, length) => {
    await admin.ok("GET", "/audit/checkpoint");
    await server.agent();
    const last = server.app.store.feed.seq;
    const rename = (from: string, to: string) =>
      server.storage.sql(`UPDATE "Event" SET "actor" = '${to}' WHERE "actor" = '${from}' AND "seq" = ${last}`);
    if (length) vi.spyOn(server.app.store.feed, "seq", "get").mockReturnValue(length);
    await rename("cli", "someone");
    const tomorrow = secondsAfter(new Date().toISOString(), 86_400);
    await expect(makeCheckpointIfDue(server.app, tomorrow)).rejects.toThrow(`Event ${last} was altered`);
    expect((await admin.get("/audit/checkpoint")).status).toBe(409);
    expect((await admin.ok("GET", "/audit/checkpoints")).items).toHaveLength(1);
    expect((await admin.ok("GET", "/api/health")).warnings).toContainEqual(expect.stringContaining("does not verify"));

    await rename("someone", "cli");
    expect((await admin.ok("GET", "/audit/checkpoint")).seq).toBe(last);
  });

  it("goes on signing an intact chain, though a row differs from its events", async () => {
    await server.storage.sql(`UPDATE "Decision" SET "status" = 'denied'`);
    expect((await admin.ok("GET", "/audit/verify")).ok).toBe(false);
    await makeCheckpointIfDue(server.app, secondsAfter(new Date().toISOString(), 86_400));
    expect((await admin.ok("GET", "/audit/checkpoints")).items[0].seq).toBe(server.app.store.feed.seq);
    expect((await admin.ok("GET", "/audit/status")).lastVerification.ok).toBe(false);
  });

  it("still answers a replay whose first event is unreadable", async () => {
    await editData(server.storage, first, () => "");
    const replay = await admin.ok("GET", `/decisions/${decision.id}/replay`);
    expect(replay).toMatchObject({ steps: [], verified: false, firstBad: first });
  });

  it("decides nothing on a damaged decision, which stops neither the list nor a revocation", async () => {
    const agent = await server.agent();
    const damaged = await agent.ask({ title: "Deploy search", effects: ["production"] });
    await editData(server.storage, server.app.store.feed.seq, () => "");

    const answered = await admin.post(`/decisions/${damaged.id}/answer`, { version: 1, reply: "1" });
    expect([answered.status, answered.body.detail]).toEqual([409, expect.stringContaining("is damaged")]);
    expect((await admin.ok("GET", "/decisions")).items).toMatchObject([{ id: decision.id }]);
    await admin.ok("DELETE", `/keys/${agent.keyId}`);
    expect((await agent.get("/me")).status).toBe(401);
  });

  it("notices a chain that stops short of its head", async () => {
    await server.storage.sql(`DELETE FROM "Event" WHERE "seq" > ${first}`);
    expect(await admin.ok("GET", "/audit/verify")).toMatchObject({ ok: false, firstBad: first + 1 });
    expect((await admin.ok("GET", `/decisions/${decision.id}/replay`)).verified).toBe(false);
  });

  it("notices a row that its events do not lead to", async () => {
    await server.storage.sql(`UPDATE "Decision" SET "status" = 'denied'`);
    expect(await admin.ok("GET", `/decisions/${decision.id}/replay`)).toMatchObject({ verified: false });
  });

  it("fails against an earlier checkpoint once it is truncated, though every link holds", async () => {
    const flags = await keepCheckpoint();
    await server.storage.sql(`DELETE FROM "Event" WHERE "seq" > ${first}`);
    await moveHead((await exportedEvents(admin)).at(-1));

    expect((await verifyOffline()).code).toBe(0);
    expect(await verifyOffline(...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining("stops short") });
  });

  it("fails against an earlier checkpoint once it is rewritten whole, though every link holds", async () => {
    const flags = await keepCheckpoint();
    const events = await exportedEvents(admin);
    events[first].data.actorName = "Someone Else";
    const forged = rehash(events);
    for (const { seq, data, dataHash, hash } of forged.slice(first)) {
      await editData(server.storage, seq, () => JSON.stringify(data));
      const [ofData, ofEvent] = [dataHash, hash].map((hex) => bytesLiteral(server.storage, hex));
      await server.storage.sql(`UPDATE "Event" SET "dataHash" = ${ofData}, "hash" = ${ofEvent} WHERE "seq" = ${seq}`);
    }
    await moveHead(forged.at(-1)!);

    expect((await admin.ok("GET", "/audit/verify")).ok).toBe(true);
    expect(await verifyOffline(...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining("rewritten") });
  });

  it("signs checkpoints that a standard library verifies, even after the secret changes", async () => {
    const before = await admin.ok("GET", "/audit/checkpoint");
    await server.running.stop();
    await server.start(server.storage, { SAYSO_SECRET: "another secret, long enough to be one" });
    admin = await server.person("auditor");
    const after = await admin.ok("GET", "/audit/checkpoint");

    expect(after.kid).not.toBe(before.kid);
    const keys = createLocalJWKSet(await admin.ok("GET", "/audit/keys"));
    const events = await exportedEvents(admin);
    expect([before.seq, after.seq]).toEqual([first + 2, events.length]);
    for (const { jws, kid, chain, seq, at } of [before, after]) {
      const { payload, protectedHeader } = await compactVerify(jws, keys);
      expect(protectedHeader).toEqual({ alg: "EdDSA", kid });
      expect(JSON.parse(Buffer.from(payload).toString())).toEqual({ chain, seq, hash: events[seq - 1].hash, at });
    }
  });

  it("signs on schedule once across two servers, and only when the chain has grown", async () => {
    // SQLite has only ever one server.
    const other = provider === "sqlite" ? server : await new TestServer().start(server.storage);
    const tick = async (hours: number) => {
      const now = secondsAfter(new Date().toISOString(), hours * 3600);
      await Promise.all([server, other].map(({ app }) => makeCheckpointIfDue(app, now)));
      return (await admin.ok("GET", "/audit/checkpoints")).items.length;
    };
    try {
      expect([await tick(0), await tick(2)]).toEqual([1, 1]);
      await server.agent();
      expect([await tick(0.5), await tick(1)]).toEqual([1, 2]);
    } finally {
      if (other !== server) await other.running.stop();
    }
  });
});
