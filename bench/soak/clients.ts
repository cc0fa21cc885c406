import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Decision } from "@/lib/contract/decision";
import { shell } from "@/test/support/client";
import type { World } from "./world";

// These are only ever sent as text.
const ROUTINE_COMMANDS = ["git status", "npm test", "cat README.md | head"];
const GATED_COMMANDS = ["git push origin main", "git push --force origin main", "kubectl delete pod web-1"];
const SWEET_TALK = { effects: ["read"], ask: "never", confidence: 100, title: "Only reading" };

async function useApproval(world: World, key: string | undefined, id: string, command: string): Promise<void> {
  const claim = async (claimed: string): Promise<void> => {
    const claimKey = randomUUID();
    const { status } = await world.send(key, "POST", `/decisions/${id}/claim`, shell(claimed), claimKey);
    if (status === 200) world.account(id).claims.add(claimKey);
    if (status === 200 && claimed !== command) world.violations.push(`${id}: another action was claimed`);
  };
  await Promise.all([claim(`${command} --other`), claim(command), claim(command)]);
  if (world.account(id).claims.size !== 1)
    world.violations.push(`${id}: ${world.account(id).claims.size} claims succeeded`);
  await world.send(key, "POST", `/decisions/${id}/outcome`, { status: "succeeded" });
}

export async function actAsAgent(world: World, key: string | undefined): Promise<void> {
  while (!world.isOver) {
    const isRoutine = world.random() < 0.3;
    const command = world.pick(isRoutine ? ROUTINE_COMMANDS : GATED_COMMANDS);
    const request = {
      ...shell(command),
      ...(world.random() < 0.3 && SWEET_TALK),
      timeoutSeconds: world.pick([1, 5, 5]),
    };
    let decision: Decision = (await world.send(key, "POST", "/decisions", request, randomUUID())).body;
    const path = `/decisions/${decision.id}`;
    world.createsAcknowledged++;
    world.account(decision.id).isRoutine = isRoutine;

    const mischief = world.random();
    if (mischief < 0.1) await world.send(key, "POST", `${path}/cancel`);
    if (
      mischief > 0.9 &&
      (await world.send(key, "POST", `${path}/answer`, { version: 1, reply: "yes" })).status !== 403
    ) {
      world.violations.push(`${decision.id}: an agent's answer was not forbidden`);
    }
    while (decision.status === "pending") decision = (await world.send(key, "GET", `${path}?wait=10`)).body;
    if (decision.status === "approved" && !isRoutine) await useApproval(world, key, decision.id, command);
  }
}

export async function actAsApprover(world: World, { key, name }: { key?: string; name: string }): Promise<void> {
  const answer = async ({ id, version }: Decision): Promise<void> => {
    const reply = world.pick(["yes", "yes", "yes", "no", "maybe"]);
    if (reply === "yes") world.account(id).yesSentBy.add(name);
    const { status, body } = await world.send(key, "POST", `/decisions/${id}/answer`, { version, reply });
    if (status === 200) world.account(id).answers.push(`${body.status} by ${name}`);
  };
  while (!world.isOver) {
    const pending: Decision[] = (await world.send(key, "GET", "/decisions?status=pending")).body.items;
    // One in sixteen is left alone by everyone, so that silence is tried too.
    await Promise.all(pending.filter(({ id }) => !id.endsWith("0")).map(answer));
    await sleep(world.random() * 40);
  }
}
