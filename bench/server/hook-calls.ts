// Calls as Claude Code's hook sends them.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Decision, Status } from "@/lib/contract/decision";
import type { Fact, Need, Push } from "@/lib/contract/facts";
import type { Action, DecisionRequest } from "@/lib/contract/request";
import { Client } from "@/lib/sdk/client";
import type { FactSource } from "@/lib/sdk/with-facts";
import type { Rig } from "./rig";

export const WORKSPACE = "/home/dev/projects/shop";

const CALLS_FOR_A_PROMPT = 20;
const PROMPT_LENGTH = 300;
const SUBJECT_LENGTH = 50;
/** Prose that never repeats, so that no prompt packs better than a real one would. */
const PROSE = ["judge", "audit", "operations", "coding-agents", "questions", "policy", "inbox"]
  .flatMap((page) => readFileSync(`docs/${page}.md`, "utf8").split("\n"))
  .filter((line) => /^[A-Za-z]/.test(line))
  .join(" ");

/** A call's run, how many that has made before it, and the texts of the files that it has made, by their paths. */
export interface Place {
  runId: string;
  place: number;
  files?: Record<string, string>;
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function proseAt(digest: Buffer, length: number): string {
  const start = digest.readUInt32BE() % (PROSE.length - length);
  return PROSE.slice(start, start + length);
}

function requestAt({ runId, place }: Place, action: Action): DecisionRequest {
  const run = {
    task: proseAt(digestOf(`${runId} ${Math.floor(place / CALLS_FOR_A_PROMPT)}`), PROMPT_LENGTH),
    root: WORKSPACE,
    repo: "github.com/acme/shop",
    branch: `fix/order-totals-${digestOf(runId).readUInt8()}`,
    host: "dev-laptop.local",
  };
  const callId = `toolu_01${randomBytes(24).toString("base64").replace(/\W/g, "").slice(0, 22)}`;
  return { action: { ...action, cwd: WORKSPACE }, editable: true, runId, run, callId, timeoutSeconds: 600 };
}

/** Stands in for a repository with two commits to push, and these new files. */
function factsAt({ runId, place, files = {} }: Place): FactSource {
  const commitAt = (n: number): Push["commits"][number] => {
    const digest = digestOf(`${runId} commit ${place} ${n}`);
    return { id: digest.toString("hex").slice(0, 12), subject: proseAt(digest, SUBJECT_LENGTH) };
  };
  const factFor = (need: Need): Fact => {
    const text = files[need.path];
    const is = text === undefined ? "missing" : "file";
    if (need.about === "text") return { ...need, is, text };
    if (need.about === "git") return { ...need, is, git: text === undefined ? undefined : "new" };
    if (need.about === "path" || need.about === "stamp") return { ...need, is };
    if (need.about !== "push") return need;
    const branch = need.refspec ?? "main";
    const commits = [commitAt(0), commitAt(1)];
    return {
      ...need,
      sends: { address: "github.com/acme/shop", branch, defaultBranch: "main", commits, ahead: 2, behind: 0 },
    };
  };
  return { volunteer: () => [], gather: async (needs) => needs.map(factFor) };
}

/** Makes a call that must come to the status `expected`. `succeed` reports that it ran. */
export async function hookCall(
  { server, agent }: Rig,
  place: Place,
  action: Action,
  expected: Status,
): Promise<{ decision: Decision; succeed: () => Promise<void> }> {
  const client = new Client({ url: server.url, key: agent.key });
  const request = requestAt(place, action);
  const decision = await client.create(request, { facts: factsAt(place) });
  if (decision.status !== expected)
    throw new Error(`Expected a decision that is ${expected}: ${JSON.stringify(decision)}`);
  const { runId, callId } = request;
  return { decision, succeed: () => agent.ok("POST", "/outcomes", { status: "succeeded", runId, callId }) };
}
