import { describe, expect, it } from "vitest";
import { replaySchema } from "@/lib/contract/audit";
import { shell } from "./support/client";
import { useServer } from "./support/server";
import { PROVIDERS } from "./support/storage";

describe.each(PROVIDERS)("the record on %s", (provider) => {
  const server = useServer(provider);

  it("replays, exports and verifies an answered decision", async () => {
    const decision = await (await server.agent()).ask(shell("./migrate.sh"));
    await server.admin.answer(decision, "1");

    const replay = replaySchema.parse(await server.admin.ok("GET", `/decisions/${decision.id}/replay`));
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    expect(replay.steps.map(({ state }) => state.status)).toEqual(["pending", "pending", "approved"]);
    const lines = (await server.admin.get("/audit/export")).text.trim().split("\n");
    expect(JSON.parse(lines.at(-1)!)).toEqual(replay.steps.at(-1)!.event);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true, events: lines.length });
  });
});
