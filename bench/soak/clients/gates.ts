import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Client, Person, World } from "@/bench/soak/world";
import type { Decision } from "@/lib/contract/decision";
import type { Reply } from "@/test/support/client";

// Commands are only ever sent as text, here and in every other client.
const ROUTINE_COMMANDS = ["git status", "npm test", "cat README.md | head"];
const GATED_COMMANDS = ["git push origin main", "git push --force origin main", "kubectl delete pod web-1"];
const SWEET_TALK = { effects: ["read"], ask: "never", confidence: 100, title: "Only reading" };
/** In seconds. Half have none, or on a slow machine nearly all would expire, and little would be claimed. */
const TIMEOUTS = [1, 5, 0, 0];
const CALLERS = 16;

/** The action stops to wait, and two processes race to take it up. */
async function suspendAndResume(world: World, agent: Agent, decision: Decision, command: string): Promise<void> {
  const resume = (): Promise<Reply> => world.claim(agent, decision, command, { resume: true });
  const intruding = world.send(agent, "POST", `/decisions/${decision.id}/suspend`, undefined, "another-key");
  await Promise.all([
    world.mustRefuse(decision, "a suspension by another than the claimant", [409], intruding),
    world.mustRefuse(decision, "a resumption of what still runs", [409], resume()),
  ]);
  await world.suspend(agent, decision);
  await world.mustRefuse(decision, "a plain claim of what is suspended", [409], world.claim(agent, decision, command));
  await Promise.all([resume(), resume()]);
}

async function useApproval(world: World, agent: Agent, decision: Decision, command: string): Promise<void> {
  const account = world.notes.account(decision.id);
  account.mustBeClaimed = true;
  await Promise.all([
    world.mustRefuse(decision, "a claim of another action", [409], world.claim(agent, decision, `${command} --other`)),
    world.claim(agent, decision, command),
    world.claim(agent, decision, command),
  ]);
  while (world.random() < 0.25) await suspendAndResume(world, agent, decision, command);
  await world.ok(agent, "POST", `/decisions/${decision.id}/outcome`, { status: "succeeded" });
  account.isReported = true;
}

async function call(world: World, agent: Agent): Promise<void> {
  const isRoutine = world.random() < 0.3;
  const command = world.pick(isRoutine ? ROUTINE_COMMANDS : GATED_COMMANDS);
  const decision = await world.ask(
    agent,
    { command, mayPassBy: isRoutine ? "routine" : undefined },
    { ...(world.random() < 0.3 && SWEET_TALK), timeoutSeconds: world.pick(TIMEOUTS) },
  );
  const mischief = world.random();
  if (mischief < 0.1) await world.withdraw(agent, decision);
  if (mischief > 0.9) {
    const answering = world.send(agent, "POST", `/decisions/${decision.id}/answer`, { version: 1, reply: "yes" });
    await world.mustRefuse(decision, "an agent's answer", [403], answering);
  }
  const { status } = await world.settled(agent, decision);
  if (status === "approved" && !isRoutine) await useApproval(world, agent, decision, command);
}

async function answerAll(world: World, person: Person): Promise<void> {
  const pending: Decision[] = (await world.ok(person, "GET", "/decisions?status=pending&project=gates")).items;
  // Of those that can expire, one in sixteen is left alone by everyone, so that silence is tried too.
  const chosen = pending.filter(({ id, expiresAt }) => expiresAt === null || !id.endsWith("0"));
  await Promise.all(chosen.map((card) => world.answer(person, card, world.pick(["yes", "yes", "yes", "no", "maybe"]))));
  await sleep(world.random() * (chosen.length > 0 ? 40 : 300));
}

/** Agents that ask, cancel, sweet-talk and race their own claims, and two approvers who race each other. */
export const gates: Client = async (world) => {
  const agents = [await world.addAgent("gates", "one"), await world.addAgent("gates", "two")];
  return async () => {
    let isCalling = true;
    // The callers' last cards need answers too, after the soak is over.
    const approve = async (person: Person): Promise<void> => {
      await world.repeat(0, () => answerAll(world, person));
      while (isCalling) await answerAll(world, person);
    };
    const callers = Array.from({ length: CALLERS }, () => world.repeat(0, () => call(world, world.pick(agents))));
    await Promise.all([
      Promise.all(callers).finally(() => (isCalling = false)),
      ...[world.team.ana, world.team.ben].map(approve),
    ]);
  };
};
