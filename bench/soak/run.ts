// npm run soak -- [--kills 100] [--faults 0] [--seed 1] [sqlite] [postgresql]
//
// Clients work without pause and note all that they send and are told, while servers are killed and their disk fails.
// Afterwards the record is read from the database, and each invariant holds it against those notes.
import { parseArgs } from "node:util";
import { z } from "zod";
import { seededRandom } from "@/test/support/random";
import { check, type Findings } from "./check";
import { budgets } from "./clients/budgets";
import { erasure } from "./clients/erasure";
import { gates } from "./clients/gates";
import { owners } from "./clients/owners";
import { runs } from "./clients/runs";
import { scopes } from "./clients/scopes";
import { slackAnswers } from "./clients/slack";
import type { History } from "./history";
import { PROJECTS } from "./notes";
import { readHistory } from "./read-history";
import { type Rig, withRig } from "./rig";
import { Trouble } from "./trouble";
import { World } from "./world";

const PROVIDERS = ["sqlite", "postgresql"] as const;
const MOST_SHOWN = 50;

const { values, positionals } = parseArgs({
  options: { kills: { type: "string" }, faults: { type: "string" }, seed: { type: "string" } },
  allowPositionals: true,
});
const whole = z.coerce.number().int().min(0);
const { kills, faults, seed, providers } = z
  .object({
    kills: whole.default(100),
    faults: whole.default(0),
    seed: whole.min(1).default(1),
    providers: z.array(z.enum(PROVIDERS)),
  })
  .parse({ ...values, providers: positionals.length > 0 ? positionals : PROVIDERS });

async function play(rig: Rig, world: World): Promise<void> {
  for (const project of PROJECTS) await world.setRules(project, []);
  const trouble = new Trouble(rig, world, await world.addAgent("gates", "prober"), seededRandom(seed));
  const works: (() => Promise<unknown>)[] = [() => trouble.cause(kills, faults)];
  for (const client of [gates, runs, scopes, budgets, owners, erasure, slackAnswers(rig.slack)])
    works.push(await client(world));
  // The first to end ends the soak: the trouble, or else a client that has met too many mishaps.
  await Promise.all(
    works.map(async (work) => {
      await work().catch((error: unknown) => world.notes.mishap(String(error)));
      world.isOver = true;
    }),
  );
  for (const fault of rig.slack.faults) world.notes.mishap(`Slack would have refused a message: ${fault}`);
}

function report({ provider, notes, rows, events }: History, { violations, counts, untried }: Findings): void {
  const struck = notes.faults.filter(({ strikes }) => strikes > 0);
  const failedCalls = struck.reduce((sum, { strikes }) => sum + strikes, 0);
  const withKill = struck.filter(({ endedInKill }) => endedInKill).length;
  console.log(
    `${provider}: ${notes.kills} kills, ${struck.length} disk faults (${failedCalls} failed calls, ${withKill} more kills), ` +
      `${rows.size} decisions, ${events.length} events, ${violations.length} violations`,
  );
  for (const line of counts) console.log(`  ${line}`);
  for (const what of untried) console.log(`  NEVER HAPPENED ${what}`);
  for (const violation of violations.slice(0, MOST_SHOWN)) console.log(`  VIOLATION ${violation}`);
}

/** False on a violation. */
async function soak(rig: Rig): Promise<boolean> {
  const { servers, storage, team, evidence } = rig;
  const world = new World(
    servers.map(({ url }) => url),
    team,
    seededRandom(seed),
  );
  // Dying would lose the notes, and leave the servers running.
  const noteCrash = (error: Error): void => world.notes.mishap(`The soak itself failed: ${error.stack}`);
  process.on("uncaughtException", noteCrash);
  try {
    await play(rig, world);
    console.log(`${storage.provider}: reading the record`);
    const history = await readHistory(rig, world);
    const findings = check(history);
    report(history, findings);
    evidence.save("findings.json", findings);
    if (findings.untried.length > 0) process.exitCode = 1;
    return findings.violations.length === 0;
  } finally {
    process.off("uncaughtException", noteCrash);
    evidence.save("notes.json", world.notes);
    evidence.save("slack.json", rig.slack.messages);
  }
}

for (const provider of providers) if (!(await withRig(provider, faults > 0, soak))) process.exitCode = 1;
