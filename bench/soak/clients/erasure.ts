import { randomUUID } from "node:crypto";
import type { Agent, Client, World } from "@/bench/soak/world";
import { shell } from "@/test/support/client";

/** Each erasure rewrites the database's files, while everyone else waits. */
const REST_CREATES = 250;
/** Of all creates so far. Resting longer as the files grow keeps the rewriting in proportion to the soak's length. */
const REST_SHARE = 0.05;

async function eraseOne(world: World, agent: Agent, round: number): Promise<void> {
  const { admin, ana } = world.team;
  const [marker, runId, idempotencyKey] = [`zebra${round}finch`, `leak-${round}`, randomUUID()];
  const command = `git push origin ${marker}`;
  const rest = { title: marker, details: marker, metadata: { marker }, run: { task: marker }, timeoutSeconds: 0 };
  const { events } = await world.ok(admin, "GET", "/audit/status");
  const card = await world.ask(agent, { command, runId }, rest, idempotencyKey);
  const path = `/decisions/${card.id}`;
  const pages = [
    path,
    `${path}/replay`,
    `/decisions?project=erasure&q=${marker}`,
    "/runs?project=erasure",
    `/audit/export?after=${events}`,
    `/audit/export?after=${events}&project=erasure&format=csv`,
  ];
  const pagesWithMarker = async (): Promise<string[]> => {
    const found = [];
    for (const page of pages) {
      const { status, text } = await world.send(admin, "GET", page);
      if (status !== 200) world.notes.mishap(`GET ${page} gave ${text}`);
      if (text.includes(marker)) found.push(page);
    }
    return found;
  };

  await world.answer(ana, card, "yes", { note: marker });
  const wasOnEveryPage = (await pagesWithMarker()).length === pages.length;
  if (round % 2 === 1) await world.claim(agent, card, command);
  await Promise.all([
    world.ok(admin, "POST", `${path}/erase`, { reason: "A customer's name" }),
    world.claim(agent, card, command),
  ]);
  world.notes.account(card.id).erasure = { marker, wasOnEveryPage, stillOn: await pagesWithMarker() };
  await world.mustRefuse(card, "a claim after erasure", [409], world.claim(agent, card, command));
  const repeating = world.send(agent, "POST", "/decisions", { ...shell(command), runId, ...rest }, idempotencyKey);
  await world.mustRefuse(card, "a repeat after erasure", [409], repeating);
}

/** An admin erases an approval that is marked all over, as its agent claims it, and then looks for the marker. */
export const erasure: Client = async (world) => {
  const agent = await world.addAgent("erasure", "leaker");
  return () =>
    world.repeat(REST_CREATES, async (round) => {
      await eraseOne(world, agent, round);
      await world.rest(world.notes.creates * REST_SHARE);
    });
};
