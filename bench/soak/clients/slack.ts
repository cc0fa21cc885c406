import { setTimeout as sleep } from "node:timers/promises";
import type { Click } from "@/bench/soak/notes";
import { type Agent, type Client, PATIENCE_MS, type World } from "@/bench/soak/world";
import type { Decision } from "@/lib/contract/decision";
import type { Delivery } from "@/lib/contract/notifications";
import { buttonsOf, type SlackMessage, type SlackStandIn, TEAM } from "@/test/support/slack";

const FOR_ONE = "git push origin topic";
const FOR_TWO = "git push origin shared";
const RULE = { id: "two-people", then: "ask", match: { command: FOR_TWO }, approvals: 2 };
/** Sayso sends nothing until there has been a lull of two seconds. */
const BETWEEN_BURSTS_MS = 5000;
/** By time alone, a slow machine would get more cards than it can post and update. */
const BETWEEN_BURSTS_CREATES = 60;
/** A send that a kill cut short is taken up after 45 seconds. */
const TIMEOUT_SECONDS = 70;
const WAYS = ["yes", "race", "two", "elsewhere"] as const;

interface Member {
  id: string;
  name: string;
}

interface Workspace {
  slack: SlackStandIn;
  ana: Member;
  ben: Member;
  /** Has no account in Sayso. */
  stranger: Member;
}

/** The newest message with buttons for a decision, cut down to those. It stays as it is when the real one is updated. */
function buttonsFor(messages: SlackMessage[], id: string): SlackMessage | undefined {
  return messages
    .map((message) => ({ ...message, blocks: message.blocks.filter((block) => JSON.stringify(block).includes(id)) }))
    .findLast((message) => buttonsOf(message).length > 0);
}

async function answerOne(world: World, agent: Agent, workspace: Workspace, way: (typeof WAYS)[number]): Promise<void> {
  const { slack, ana, ben, stranger } = workspace;
  const earlier = slack.messages.length;
  const about = way === "two" ? { command: FOR_TWO, signaturesNeeded: 2 } : { command: FOR_ONE };
  let card: Decision = await world.ask(agent, about, { timeoutSeconds: TIMEOUT_SECONDS });
  const account = world.notes.account(card.id);
  const click = (member: Member, message: SlackMessage, reply: Click["reply"]): void => {
    if (slack.sockets.length === 0) return;
    const noted = { name: member.name, credential: `slack:${TEAM}/${member.id}`, reply, hasArrived: false };
    account.clicks.push(noted);
    if (reply === "yes") account.yesSentBy.add(member.name);
    // A server that is killed never acknowledges it.
    void slack.click(member, message, reply === "yes" ? /^Yes$/ : /^No$/).then(() => (noted.hasArrived = true));
  };

  for (let turn = 0; card.status === "pending";) {
    const message = buttonsFor(slack.messages.slice(earlier), card.id);
    if (message && way === "elsewhere") await world.answer(world.team.ben, card, "yes");
    else if (message) {
      const race = way === "race";
      if (race && world.random() < 0.5) click(ben, message, "no");
      for (const member of [stranger, ana, ana]) click(member, message, "yes");
      if (race) click(ben, message, "no");
      // Ana's repeated clicks first get the chance to count as two.
      if (way === "two" && turn++ > 0) click(ben, message, "yes");
    }
    // More clicks would only slow down a server that is still busy with these.
    card = await world.ok(agent, "GET", `/decisions/${card.id}?wait=${message ? 3 : 1}`);
  }
}

/** A notice that met several faults would wait minutes or hours for its next try, so the admin presses Retry now. */
async function drainOutbox(world: World): Promise<void> {
  const { admin } = world.team;
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(2000)) {
    const waiting: Delivery[] = (await world.ok(admin, "GET", "/deliveries?status=pending")).items;
    if (waiting.length === 0) return;
    for (const { id, attempts } of waiting)
      if (attempts > 0) await world.send(admin, "POST", `/deliveries/${id}/retry`);
  }
  throw new Error("Notices for Slack are still waiting to be sent.");
}

/** Cards are answered by double clicks, by clicks that race, by two people, and away from Slack. */
export function slackAnswers(slack: SlackStandIn): Client {
  return async (world) => {
    const { admin, ana, ben } = world.team;
    const join = ({ name, email }: { name: string; email: string }): Member => ({
      id: slack.addMember(email).id,
      name,
    });
    const stranger = join({ name: "A stranger", email: "stranger@example.com" });
    const workspace = { slack, ana: join(ana), ben: join(ben), stranger };
    await world.setRules("slack", [RULE]);
    const agent = await world.addAgent("slack", "release-bot");
    // The stand-in's settings have its own `apiUrl`, so nothing leaves loopback.
    const destination = {
      name: "Slack",
      slackApp: slack.settings,
      projects: ["slack"],
      people: [ana.email, ben.email],
    };
    await world.ok(admin, "POST", "/destinations", destination);
    return async () => {
      // A burst does not wait for the last, whose message a kill may have put off.
      const bursts: Promise<unknown>[] = [];
      await world.repeat(0, async () => {
        const burst = Promise.all(WAYS.map((way) => answerOne(world, agent, workspace, way)));
        bursts.push(burst.catch((error: unknown) => world.notes.mishap(String(error))));
        await Promise.all([sleep(BETWEEN_BURSTS_MS), world.rest(BETWEEN_BURSTS_CREATES)]);
      });
      await Promise.all(bursts);
      await drainOutbox(world);
    };
  };
}
