import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { EVENTS } from "@/lib/contract/events/catalogue";
import { describeLine } from "@/lib/core/record/describe-line";
import { FIXTURES } from "./formats/settings";
import { exportedEvents } from "./support/audit-files";
import { liveThroughEverything } from "./support/every-event";
import { TestServer } from "./support/server";
import { createStorage, PROVIDERS } from "./support/storage";

const TYPES = Object.keys(EVENTS).sort();

/** Parsing drops what a schema does not know, so only data that comes back unchanged is described in full. */
function expectInCatalogue(event): void {
  if (event.data === null) return;
  const { salt: _salt, actorName: _name, credential: _credential, ...data } = event.data;
  expect(EVENTS[event.type].parse(data), event.type).toEqual(data);
  expect(describeLine(event)).not.toMatch(/Unreadable|undefined/);
}

describe("the catalogue of events", () => {
  it.each(PROVIDERS)(
    "describes all that a server writes, and nothing that it does not, on %s",
    async (provider) => {
      const [server, storage] = [new TestServer(), await createStorage(provider)];
      onTestFinished(() => server.running.stop().then(storage.remove));
      await liveThroughEverything(server, storage);

      const events = await exportedEvents(await server.person("auditor"));
      events.forEach(expectInCatalogue);
      expect([...new Set(events.map(({ type }) => type))].sort()).toEqual(TYPES);
    },
    120_000,
  );

  it.each(readdirSync(FIXTURES))("describes all that %s wrote", (format) => {
    for (const provider of readdirSync(join(FIXTURES, format))) {
      const lines = readFileSync(join(FIXTURES, format, provider, "export.jsonl"), "utf8")
        .trimEnd()
        .split("\n");
      for (const line of lines) expectInCatalogue(JSON.parse(line));
    }
  });

  it("is what the manual lists", () => {
    const [, section] = readFileSync("docs/audit.md", "utf8").split(/^## Event types$/m);
    const cells = section.split(/^## /m)[0].match(/^\| `[^|]+/gm)!;
    let noun = "";
    // After `user.added`, `.updated` stands for `user.updated`.
    const listed = [...cells.join().matchAll(/`(\w*)\.(\w+)`/g)].map(
      ([, own, verb]) => `${(noun = own || noun)}.${verb}`,
    );
    expect(listed.sort()).toEqual(TYPES);
  });
});
