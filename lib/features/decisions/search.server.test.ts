import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SCAN_WINDOW } from "@/lib/record/pacer";
import { rebuildRecord } from "@/lib/server/rebuild";
import { History, type Story } from "@/test/support/history";
import { pick, seededRandom } from "@/test/support/random";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const WORDS = [
  "Zebra",
  "ÉCOLE",
  "50%",
  "user_roles",
  "userXroles",
  'say"when',
  "東京都庁",
  "😀🎉🚀",
  "back\\slash",
  "OR",
];
const FILTERS = [{}, { decidedBy: "person" }, { decidedBy: "rule" }, { status: "expired" }, { status: "cancelled" }];
const filler = (length: number): string => "lorem ipsum dolor ".repeat(length / 18);

describe.each(PROVIDERS)("searching on %s", (provider) => {
  const server = useServer(provider);
  const usualWindow = SCAN_WINDOW[provider];
  /** Newest first. */
  let told: { id: string; text: string; status: string; decidedBy?: string }[];

  async function search(query: Record<string, string | undefined>): Promise<string[]> {
    const ids: string[] = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await server.admin.ok("GET", `/decisions?${new URLSearchParams({ ...query, limit: "4", cursor })}`);
      ids.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    return ids;
  }

  beforeAll(async () => {
    // The index is only asked about what lies beyond the first window.
    SCAN_WINDOW[provider] = 30;
    const history = new History(server.app);
    const [agent, person] = [await history.agent("writer", "shop"), await history.person("Reader")];
    const random = seededRandom(7);
    const fates: Story["turns"][] = [
      [],
      [{ after: 5, denies: person }],
      [{ after: 5, approves: person }],
      [{ after: 5, ends: "cancel" }],
      [{ after: 86_400, ends: "check-deadline" }],
    ];
    const texts = Array.from({ length: 60 }, (_, at) =>
      [pick(random, WORDS), at % 4 === 0 ? filler(3000) : "and", pick(random, WORDS)].join(" "),
    );
    const states = await history.tell(
      ...texts.map((text, at) => ({
        at: "2025-03-01T00:00:00.000Z",
        agent,
        request: { title: "Task", action: { tool: "jot", input: { text } }, effects: [at % 5 ? "money" : "read"] },
        turns: fates[at % 5],
      })),
    );
    told = states
      .map(({ id, status, settlement }: any, at) => {
        return {
          id,
          status,
          decidedBy: settlement.decidedBy[0]?.kind,
          text: `${id} task jot ${texts[at]}`.toLowerCase(),
        };
      })
      .reverse();
  });
  afterAll(() => void (SCAN_WINDOW[provider] = usualWindow));

  it.each(FILTERS)(
    "finds just what holds the text, short or long, with %j",
    async (filter) => {
      const inside = told.filter((decision) =>
        Object.entries(filter).every(([name, value]) => decision[name] === value),
      );
      const { id } = inside.at(-1)!;
      // The last has every run of three that the long texts have, and is in none.
      const others = ["zebra and", "dolor école", "ze", "東京", id, id.slice(3, 9), id.slice(-7), "d_c", "lorem dolor"];
      for (const q of [...WORDS, ...others]) {
        const expected = inside.filter(({ text }) => text.includes(q.toLowerCase()));
        expect(await search({ ...filter, q }), q).toEqual(expected.map(({ id }) => id));
      }
    },
    120_000,
  );

  it("lists by settling, in pages, whatever is searched for", async () => {
    const agent = await server.agent();
    const ask = (title: string, effect = "money") => agent.ask({ title: `Okapi ${title}`, effects: [effect] });
    const [early, late, waiting] = [await ask("early"), await ask("late"), await ask("waiting")];
    await server.admin.ok("POST", `/decisions/${late.id}/deny`, {});
    const routine = await agent.ask({ action: { tool: "shell", input: { command: "ls okapi" } } });
    const crowd = [];
    for (let count = 0; count < 20; count++) crowd.unshift(await ask("crowd"));
    for (const { id } of [...crowd, early]) await server.admin.ok("POST", `/decisions/${id}/deny`, {});
    const settled = [early, ...crowd.toReversed()].map(({ id }) => id);

    const all = [...settled, routine.id, late.id, waiting.id];
    expect(await search({ order: "settled", q: "okapi" })).toEqual(all);
    expect(await search({ order: "settled" })).toEqual([...all, ...told.map(({ id }) => id)]);
    expect(await search({ order: "settled", q: "okapi", decidedBy: "person" })).toEqual([...settled, late.id]);
    await server.admin.ok("POST", "/audit/erase", { ids: [early.id], reason: "Private" });
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("exports and offers to erase what the list finds", async () => {
    const found = await search({ q: "dolor zebra" });
    expect(found.length).toBeGreaterThan(0);
    const csv = (await server.admin.get("/audit/export?format=csv&q=dolor+zebra")).text;
    expect(told.map(({ id }) => id).filter((id) => csv.includes(id))).toEqual(found);
    const { ids } = await server.admin.ok("POST", "/audit/erase/preview", { filter: { q: "dolor zebra" } });
    expect(ids.toSorted()).toEqual(found.toSorted());
  });

  it("reads the first 100,000 characters, and keeps a fraction of them in the row", async () => {
    const agent = await server.agent();
    const text = `${filler(99_900)}aardvark${filler(180)}wombat`;
    const { id } = await agent.ask({ title: "Long", action: { tool: "jot", input: { text } } });
    expect([await search({ q: "aardvark" }), await search({ q: "wombat" })]).toEqual([[id], []]);
    const [row] = await server.storage.sql(`SELECT * FROM "Decision" WHERE "id" = '${id}'`);
    expect(JSON.stringify(row).length).toBeLessThan(20_000);
  });

  it("indexes an answer's note, and forgets it when the decision is erased", async () => {
    const agent = await server.agent();
    // Ids are indexed too, and any three Latin letters may turn up in one.
    const { id } = await agent.ask({ title: "Aжщфy", effects: ["money"] });
    await server.admin.ok("POST", `/decisions/${id}/deny`, { note: "Not the jψξωw" });
    const indexed = async (text: string): Promise<number> => {
      const sql =
        provider === "sqlite"
          ? `SELECT rowid FROM asked_index WHERE asked_index MATCH '${text}'`
          : `SELECT 1 FROM "Decision" WHERE trigram_hashes("searchText") @> trigram_hashes('${text}')`;
      return (await server.storage.sql(sql)).length;
    };
    expect([await indexed("жщф"), await indexed("ψξω")]).toEqual([1, 1]);
    await server.admin.ok("POST", "/audit/erase", { ids: [id], reason: "Private" });
    expect([await indexed("жщф"), await indexed("ψξω")]).toEqual([0, 0]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it.runIf(provider === "sqlite")("keeps no mark of an erased entry in the index's pages", async () => {
    const agent = await server.agent();
    const { id } = await agent.ask({ title: "ѫѫѫ", effects: ["money"] });
    await server.admin.ok("POST", `/decisions/${id}/deny`, {});
    const pages = `SELECT id FROM asked_index_data WHERE instr(block, CAST('ѫѫ' AS BLOB))`;
    expect(await server.storage.sql(pages)).not.toEqual([]);
    await server.admin.ok("POST", "/audit/erase", { ids: [id], reason: "Private" });
    expect(await server.storage.sql(pages)).toEqual([]);
  });

  it.runIf(provider === "sqlite")(
    "fails verification when the index hides a decision, until it is rebuilt",
    async () => {
      const query = { q: "zebra and", decidedBy: "person" };
      const found = await search(query);
      await server.storage.sql(`INSERT INTO asked_index (asked_index, rowid, text)
      SELECT 'delete', seq, 'zebra' FROM Decision WHERE id = '${found.at(-1)}'`);
      expect(await search(query)).toEqual(found.slice(0, -1));
      expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({
        ok: false,
        reason: expect.stringContaining(`search index lacks ${found.at(-1)}`),
      });
      await rebuildRecord(server.app.store, () => {});
      expect(await search(query)).toEqual(found);
      expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
    },
  );

  it("finds the start of a Greek word that is cut after a sigma", async () => {
    const { id } = await (await server.agent()).ask({ title: "ΠΡΟΣΟΧΗ" });
    for (const q of ["ΠΡΟΣ", "προσ", "προς"]) expect(await search({ q }), q).toEqual([id]);
  });
});
