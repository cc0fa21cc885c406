import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { readIntactChain } from "@/test/support/chain";
import { buttonsOf, wordsOf } from "@/test/support/slack";
import type { History, Posted, Recorded } from "./history";
import type { Rig } from "./rig";
import type { World } from "./world";

async function readEvents({ storage }: Rig): Promise<Recorded[]> {
  const chain = (await readIntactChain(storage)).map((row) => ({ ...row, data: JSON.parse(row.data) }));
  // An erased event keeps only its actor's id.
  const names = new Map<string, string>(chain.flatMap(({ actor, data }) => (data ? [[actor, data.actorName]] : [])));
  return chain.map(({ seq, type, decisionId, actor, data }) => ({
    seq,
    type,
    decisionId,
    by: names.get(actor) ?? actor,
    data,
  }));
}

async function readMessages({ storage, slack }: Rig): Promise<Posted[]> {
  const cards = await storage.sql('SELECT ts, "decisionId" FROM "SlackCard"');
  return slack.messages.map((message) => ({
    ts: message.ts,
    words: wordsOf(message),
    hasButtons: buttonsOf(message).length > 0,
    decisionIds: cards.filter(({ ts }) => ts === message.ts).map(({ decisionId }) => String(decisionId)),
  }));
}

/** Not through `fetch`, which gives up after five minutes. A long record on a busy machine can take more. */
async function verify({ servers: [server], team }: Rig): Promise<History["verification"]> {
  const headers = { authorization: `Bearer ${team.admin.key}` };
  const [response] = await once(get(`${server?.url}/api/v1/audit/verify`, { headers }), "response");
  const body = await text(response);
  return response.statusCode === 200 ? JSON.parse(body) : { ok: false, reason: body };
}

/** It ends by killing the servers, so that the database is read at rest, and as a crash leaves it. */
export async function readHistory(rig: Rig, world: World): Promise<History> {
  const { storage, servers, team } = rig;
  const verification = await verify(rig);
  const { status, text: exported } = await world.send(team.admin, "GET", "/audit/export");
  if (status !== 200) world.notes.mishap(`The export gave ${exported}`);
  await Promise.all(servers.map((server) => server.stop("SIGKILL")));
  const rows = await storage.sql('SELECT id, status FROM "Decision"');
  return {
    provider: storage.provider,
    notes: world.notes,
    events: await readEvents(rig),
    rows: new Map(rows.map((row) => [String(row.id), String(row.status)])),
    verification,
    exported,
    messages: await readMessages(rig),
  };
}
