import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Client, World } from "@/bench/soak/world";

const EVENT_OF = { pause: "run.paused", resume: "run.resumed", stop: "run.stopped" };
const PUSH = "git push origin main";

async function steerOneRun(world: World, agent: Agent, runId: string): Promise<void> {
  const { ana } = world.team;
  const routine = { runId, command: "git status", mayPassBy: "routine" } as const;
  const acknowledged: string[] = [];
  world.notes.steerings.set(runId, acknowledged);
  const steer = async (verb: keyof typeof EVENT_OF): Promise<void> => {
    await world.ok(ana, "POST", `/runs/${runId}/${verb}`, {});
    acknowledged.push(EVENT_OF[verb]);
  };
  const unclaimed = await world.ask(agent, { runId, command: PUSH });
  await world.answer(ana, unclaimed, "yes");
  const suspended = await world.ask(agent, { runId, command: PUSH });
  await world.answer(ana, suspended, "yes");
  await world.claim(agent, suspended, PUSH);
  await world.suspend(agent, suspended);
  const claimTooLate = (): Promise<unknown> =>
    Promise.all([
      world.mustRefuse(unclaimed, "a claim after a stop", [409], world.claim(agent, unclaimed, PUSH)),
      world.mustRefuse(
        suspended,
        "a resumption after a stop",
        [409],
        world.claim(agent, suspended, PUSH, { resume: true }),
      ),
    ]);

  let isSteering = true;
  const steerThrough = async (): Promise<void> => {
    await steer("pause");
    const held = await world.ask(agent, { ...routine, barredBy: "pause" });
    await steer("resume");
    await world.settled(agent, held);
    await steer("stop");
    await world.ask(agent, { ...routine, barredBy: "stop" });
    await claimTooLate();
    await steer("resume");
    await claimTooLate();
  };
  const race = async (): Promise<void> => {
    while (isSteering) {
      await world.settled(agent, await world.ask(agent, routine));
      await sleep(world.random() * 100);
    }
  };
  await Promise.all([steerThrough().finally(() => (isSteering = false)), race(), race()]);
}

/** A person pauses, resumes and stops each run while its calls keep coming. */
export const runs: Client = async (world) => {
  const agent = await world.addAgent("runs", "runner");
  return () => world.repeat(20, (round) => steerOneRun(world, agent, `run-${round}`));
};
