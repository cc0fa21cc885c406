import type { Person } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { openApplication } from "@/lib/server/application";
import { readConfig } from "@/lib/server/config";
import { shell } from "./client";
import { History, type Story, type Turn } from "./history";
import { pick, type Random, seededRandom } from "./random";

const DAY_MS = 86_400_000;
const RUN_LENGTH = 8;
const STORIES_PER_WRITE = 200;
const SERVICES = ["checkout", "search", "billing", "catalog", "accounts"];

/** The one dropped table in a seeded record. */
const DROPPED_TABLE = { name: "legacy_invoices", runId: "schema-cleanup", approver: "Database Lead" };

function requestFrom(random: Random): object {
  const service = pick(random, SERVICES);
  const number = Math.floor(random() * 9000) + 1000;
  if (random() < 0.85) {
    const commands = ["git status", "npm test", `cat src/${service}/page-${number}.ts`, `grep -rn TODO src/${service}`];
    return { ...shell(pick(random, commands)), effects: ["read"] };
  }
  const region = { id: "region", title: "Which region?", options: ["Frankfurt", "Virginia", "Singapore"] };
  return pick(random, [
    { title: `Deploy ${service}`, ...shell(`kubectl apply -f deploy/${service}.yaml`), effects: ["production"] },
    { title: "Push the release branch", ...shell("git push origin release"), confidence: pick(random, [60, 85, 97]) },
    {
      title: `Refund order ${number}`,
      action: { tool: "refund", input: { order: number, cents: number * 3 } },
      effects: ["money"],
    },
    {
      title: `Rewrite the history of ${service}`,
      ...shell(`git push --force origin ${service}`),
      effects: ["irreversible"],
    },
    {
      title: `Place a cache for ${service}`,
      questions: [{ ...region, suggestion: "Frankfurt", confidence: pick(random, [55, 70, 88]) }],
    },
  ]);
}

function contextOf(run: number): object {
  const service = SERVICES[run % SERVICES.length];
  return { task: `Look into ticket ${run} about ${service}`, repo: `github.com/acme/${service}`, branch: `fix/${run}` };
}

function turnsFor({ status, assessment }: DecisionState, random: Random, people: Person[], isRecent: boolean): Turn[] {
  if (status !== "pending" || (isRecent && random() < 0.5)) return [];
  const fate = random();
  if (fate < 0.03) return [{ after: 600, ends: "cancel" }];
  if (fate < 0.07 && !isRecent) return [{ after: DAY_MS / 1000, ends: "check-deadline" }];
  const person = pick(random, people);
  const opened = 3 + Math.round(random() ** 4 * 5000);
  const after = opened + 1 + Math.round(random() ** 1.5 * 400) / 10;
  const opening: Turn = { after: opened, opens: person };
  if (fate < 0.18) return [opening, { after, denies: person, note: "Not during the freeze." }];
  if (assessment.stage?.kind === "questions") return [opening, { after, by: person, reply: fate < 0.75 ? "1" : "2" }];
  const outcome: Turn =
    fate > 0.95
      ? { after: after + 9, outcome: "failed", detail: "Exit code 1" }
      : { after: after + 9, outcome: "succeeded" };
  return [opening, { after, approves: person }, { after: after + 1, ends: "claim" }, outcome];
}

async function dropOneTable(history: History, start: number): Promise<void> {
  const agent = await history.agent("migration-bot", "shop");
  const by = await history.person(DROPPED_TABLE.approver);
  const { name, runId } = DROPPED_TABLE;
  const tell = async (minute: number, request: object, turns: Turn[] = []): Promise<string> => {
    const at = new Date(start + minute * 60_000).toISOString();
    return (await history.tell({ at, agent, request: { ...request, runId }, turns }))[0]!.id;
  };
  const sql = (query: string): object => ({ action: { tool: "sql", input: { query } } });
  const approval = (outcome: "succeeded" | "failed", detail: string): Turn[] => [
    { after: 40, opens: by },
    { after: 52, by, reply: "y" },
    { after: 58, by, reply: "yes", note: "The archive is in cold storage." },
    { after: 59, ends: "claim" },
    { after: 61, outcome, detail },
  ];
  await tell(0, { title: "Count unread rows", ...sql(`SELECT count(*) FROM ${name}`), effects: ["read"] });
  const questions = [
    { id: "archive", title: "Where should the archive go?", options: ["Cold storage", "Data warehouse"] },
    { id: "format", title: "In which format?", options: ["CSV", "Parquet"], suggestion: "Parquet", confidence: 70 },
  ];
  const parentId = await tell(1, { title: "Archive old invoices", questions }, [
    { after: 20, opens: by },
    { after: 31, by, reply: "12" },
  ]);
  const removal = { parentId, effects: ["irreversible"], details: "Nothing has read it for 14 months." };
  const retryOf = await tell(
    3,
    { title: "Remove the old invoice view", ...sql("DROP VIEW invoice_totals"), ...removal },
    approval("failed", "Lock timeout"),
  );
  await tell(
    6,
    { title: "Remove old invoices", ...sql(`DROP TABLE ${name} CASCADE`), ...removal, retryOf },
    approval("succeeded", "Dropped 1,204,118 rows"),
  );
}

/**
 * Fills a database with a working month: mostly routine work, in runs, and one dropped table in the middle.
 * It gives about 2.5 events for each decision. A server may be running on the same database.
 */
export async function seedDecisions(env: Record<string, string>, count: number, days = 30): Promise<void> {
  const application = await openApplication(readConfig({ ...env, SAYSO_MAX_PENDING: "0", SAYSO_LOG_LEVEL: "error" }));
  try {
    const history = new History(application.app);
    const random = seededRandom(20_260_301);
    const agents = [
      await history.agent("coding-agent", "shop"),
      await history.agent("deploy-bot", "shop"),
      await history.agent("support-agent", "support"),
    ];
    const people = [
      await history.person("On Call"),
      await history.person("Release Manager"),
      await history.person("Support Lead"),
    ];
    // The last two hours are left empty, so that no answer lies in the future.
    const end = Date.now() - DAY_MS / 12;
    // Work comes in weekly waves.
    const timeOf = (index: number): number => {
      const daysAgo = days * (1 - index / count);
      return end - (daysAgo + 0.5 * Math.sin((daysAgo * 2 * Math.PI) / 7)) * DAY_MS;
    };

    for (let first = 0; first < count; first += STORIES_PER_WRITE) {
      const stories = Array.from({ length: Math.min(STORIES_PER_WRITE, count - first) }, (_, offset): Story => {
        const time = timeOf(first + offset);
        const run = Math.floor((first + offset) / RUN_LENGTH);
        return {
          at: new Date(time).toISOString(),
          agent: agents[(run % 5) % agents.length]!,
          request: { ...requestFrom(random), runId: `run-${run}`, run: contextOf(run) },
          turns: (created) => turnsFor(created, random, people, Date.now() - time < DAY_MS),
        };
      });
      await history.tell(...stories);
      if (first <= count / 2 && count / 2 < first + STORIES_PER_WRITE)
        await dropOneTable(history, timeOf(first + STORIES_PER_WRITE));
    }
  } finally {
    await application.close();
  }
}
