import { beforeAll, describe, expect, it } from "vitest";
import { type Dashboard, dashboardSchema } from "@/lib/contract/dashboard";
import { rebuildRecord } from "@/lib/server/rebuild";
import { shell } from "@/test/support/client";
import { History, type Turn } from "@/test/support/history";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

describe.each(PROVIDERS)("the kinds of card that people always approve, on %s", (provider) => {
  const server = useServer(provider);
  const load = async (query = "project=shop"): Promise<Dashboard["alwaysApproved"]> =>
    dashboardSchema.parse(await server.admin.ok("GET", `/dashboard?${query}`)).alwaysApproved;
  const kindOf = async (subject: string) => (await load()).find((kind) => kind.subject === subject)!;
  const listed = async (filter: Record<string, string>) =>
    (await server.admin.ok("GET", `/decisions?${new URLSearchParams(filter)}`)).items;

  beforeAll(async () => {
    const history = new History(server.app);
    await server.agent("founder", { project: "shop" });
    const rules = [{ id: "watch-builds", then: "ask", match: { command: "npm run build" } }];
    await server.admin.ok("PUT", "/projects/shop/policy", { rules });
    const [agent, person] = [await history.agent("coder", "shop"), await history.person("Lead")];
    const yes = (after: number): Turn => ({ after, approves: person });
    /** One each day at noon, from the first of June. */
    const daily = (count: number, requestOf: (n: number) => object, turnOf = (_n: number) => yes(10)) =>
      Array.from({ length: count }, (_, n) => ({
        at: `2025-06-0${n + 1}T12:00:00.000Z`,
        agent,
        request: requestOf(n),
        turns: [turnOf(n)],
      }));
    await history.tell(
      ...daily(
        9,
        (n) => shell(`npm test && git push origin fix/${n}`),
        (n) => yes(n === 0 ? 20_000 : 30),
      ),
      ...daily(8, (n) => shell(`frobnicate sync --shard ${n}`)),
      ...daily(7, (n) => ({ action: { tool: "refund", input: { order: n } }, effects: ["money"] })),
      ...daily(6, () => shell("npm run build")),
      ...daily(5, () => shell("git reset --hard")),
      ...daily(5, () => ({ ...shell("git status"), ask: "always" })),
      ...daily(4, () => shell("frobnicate rarely")),
      ...daily(
        7,
        (n) => shell(`frobnicate purge --shard ${n}`),
        (n) => (n === 0 ? { after: 5, denies: person } : yes(5)),
      ),
      ...daily(
        6,
        () => ({
          action: { tool: "Read", input: { file_path: "a.txt" } },
          questions: [{ id: "size", title: "Which size?", options: ["S", "M"] }],
        }),
        () => ({ after: 5, by: person, reply: "1" }),
      ),
    );
  });

  it("are those with five approvals and no denial, whatever their arguments, the commonest first", async () => {
    const kinds = await load();
    expect(kinds.map(({ subject, approved }) => [subject, approved.count]).slice(0, 4)).toEqual([
      ["git push origin", 9],
      ["frobnicate sync", 8],
      ["refund", 7],
      ["npm run build", 6],
    ]);
    expect(
      kinds
        .slice(4)
        .map(({ subject }) => subject)
        .sort(),
    ).toEqual(["git reset", "git status"]);
    expect(kinds[0]).toMatchObject({ code: "pushes-branch", reason: expect.stringContaining("fix/8") });
  });

  it("add up the waiting, with an hour at most for one card", async () => {
    expect((await kindOf("git push origin")).waitedSeconds).toBe(3600 + 8 * 30);
  });

  it.each(["project=shop", "from=2025-06-01T13:00:00Z&to=2025-06-07T12:30:00Z"])(
    "link to just the cards that they count, for %s",
    async (query) => {
      const kinds = await load(query);
      expect(kinds.length).toBeGreaterThan(3);
      for (const { approved } of kinds) expect(await listed(approved.filter)).toHaveLength(approved.count);
      expect(kinds.some(({ subject }) => subject === "frobnicate purge")).toBe(query.startsWith("from"));
    },
  );

  it("say what would stop each", async () => {
    expect(await kindOf("npm run build")).toMatchObject({ askedBy: "rule", rule: "watch-builds", draft: null });
    expect(await kindOf("git status")).toMatchObject({ askedBy: "agent", draft: null });
    expect(await kindOf("git reset")).toMatchObject({ askedBy: "judge", draft: null });
  });

  it("draft rules that let the kind through, but no other amount and nothing graver", async () => {
    const rules = (await load()).flatMap(({ draft }) => draft ?? []);
    await server.admin.ok("PUT", "/projects/shop/policy", { rules });
    const passes = async (request: object) =>
      (await server.admin.ok("POST", "/judge?project=shop&agent=coder", request)).verdict.kind === "EXEC_AUTO";
    const refund = (order: number) => ({ action: { tool: "refund", input: { order } }, effects: ["money"] });
    for (const request of [shell("git push origin fix/new"), shell("frobnicate sync --all"), refund(6)])
      expect(await passes(request), JSON.stringify(request)).toBe(true);
    for (const request of [shell("git push origin main --force"), shell("frobnicate purge"), refund(99)])
      expect(await passes(request), JSON.stringify(request)).toBe(false);
  });

  it("are verified, and rebuilt from the events alone", async () => {
    const before = await load();
    for (const sql of [`UPDATE "Decision" SET "cardKind" = NULL`, `DELETE FROM "DailySum" WHERE "kind" = 'kind'`]) {
      await server.storage.sql(sql);
      expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: false });
      await rebuildRecord(server.app.store, () => {});
      expect(await load()).toEqual(before);
    }
  });

  it("keep nothing of cards that are erased, not even a digest", async () => {
    const { filter } = (await kindOf("frobnicate sync")).approved;
    const ids = (await listed(filter)).map(({ id }: any) => id);
    const erase = (some: string[]) => server.admin.ok("POST", "/audit/erase", { ids: some, reason: "Private" });
    await erase(ids.slice(0, 2));
    expect(await kindOf("frobnicate sync")).toMatchObject({ approved: { count: 6 }, waitedSeconds: 60 });
    await erase(ids.slice(2));
    expect(await kindOf("frobnicate sync")).toBeUndefined();
    expect(await listed(filter)).toEqual([]);
    expect(await server.storage.sql(`SELECT 1 FROM "DailySum" WHERE "key" LIKE '%${filter.kind}%'`)).toEqual([]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });
});
