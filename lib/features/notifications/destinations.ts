import {
  defaultScopeOf,
  type Destination,
  type DestinationUpdate,
  type DestinationWithSecret,
  type NewDestination,
} from "@/lib/contract/notifications";
import type { Author } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import {
  countDestinations,
  deleteDestination,
  findDestination,
  findDestinations,
  insertDestination,
  saveDestination,
} from "./queries";
import { newWebhookSecret } from "./sending/channels/webhook";
import { hostOf, sealConnection, UNREADABLE, unsealConnection } from "./sending/connection";
import { type DestinationSettings, type SealedDestination, settingsOf } from "./sending/destination-rows";
import type { App } from "@/lib/http/app";
import { lastingSecret } from "@/lib/features/secret/standing";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { Destination as DestinationRow } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import { agentsIn, withoutCheckpoints } from "./agent-limit";
import { connectionIn, ONE_CHANNEL, settingsIn } from "./destination-request";
import { withNetwork } from "./sending/send";
import { asBot } from "./slack/client";
import { slackSocketsOf } from "./slack/sockets";
import { retireMessages } from "./slack/updates";

const MAX_DESTINATIONS = 100;

function present(row: DestinationRow): Destination {
  const { id, createdAt, lastAttemptAt, lastError } = row;
  return { id, ...settingsOf(row), createdAt, lastAttemptAt, lastError };
}

export async function loadDestination(client: Transaction, id: string): Promise<DestinationRow> {
  const row = await findDestination(client, id);
  if (row === null) throw new Refusal("not_found", `There is no destination ${id}.`);
  return row;
}

export async function listDestinations(app: App): Promise<Destination[]> {
  return (await findDestinations(app.store.reader)).map(present).map((destination) => {
    const { id, channel, enabled } = destination;
    return channel === "slackApp" && enabled
      ? { ...destination, socket: slackSocketsOf(app).statusOf(id) }
      : destination;
  });
}

export async function createDestination(app: App, by: Author, request: NewDestination): Promise<DestinationWithSecret> {
  const connection = connectionIn(app, request, newWebhookSecret());
  if (connection === undefined) throw new Refusal("invalid_request", ONE_CHANNEL);
  const { channel } = connection;
  const given = await settingsIn(app, request, channel);
  const settings = withoutCheckpoints({
    name: request.name,
    channel,
    host: hostOf(connection),
    enabled: true,
    ...defaultScopeOf(channel),
    ...given,
    ...(await agentsIn(app.store, request, "all")),
  });
  const id = newId("dst");
  const sealed = sealConnection(await lastingSecret(app), id, connection);
  const row = await app.store.write(async (commit) => {
    if ((await countDestinations(commit.tx)) >= MAX_DESTINATIONS) {
      throw new Refusal("conflict", `Sayso keeps at most ${MAX_DESTINATIONS} destinations. Remove one first.`);
    }
    commit.record({ type: "destination.created", by, data: { destinationId: id, ...settings } });
    const createdAt = new Date().toISOString();
    return insertDestination(commit.tx, { id, settings: JSON.stringify(settings), sealed, createdAt });
  });
  return { ...present(row), secret: channel === "webhook" ? connection.secret : undefined };
}

export async function saveChanges(
  commit: Commit,
  by: Author,
  id: string,
  changes: Partial<DestinationSettings>,
  sealed?: string,
): Promise<Destination> {
  const settings = withoutCheckpoints({ ...settingsOf(await loadDestination(commit.tx, id)), ...changes });
  const secretsChanged = sealed !== undefined;
  commit.record({ type: "destination.updated", by, data: { destinationId: id, ...settings, secretsChanged } });
  const secrets = secretsChanged ? { sealed, lastAttemptAt: null, lastError: null } : {};
  return present(await saveDestination(commit.tx, id, { settings: JSON.stringify(settings), ...secrets }));
}

export async function updateDestination(
  app: App,
  by: Author,
  id: string,
  request: DestinationUpdate,
): Promise<DestinationWithSecret> {
  const row = await loadDestination(app.store.reader, id);
  const { channel, projects, agents } = settingsOf(row);
  const saved = unsealConnection(app.config.secret, row);
  const secret = saved?.channel === "webhook" ? saved.secret : newWebhookSecret();
  const connection = connectionIn(app, request, secret, saved);
  if (connection && connection.channel !== channel) {
    throw new Refusal(
      "invalid_request",
      `This destination's channel is ${channel}. Add another for ${connection.channel}.`,
    );
  }
  const changes = {
    ...(await settingsIn(app, request, channel)),
    ...(await agentsIn(app.store, request, projects)),
    ...(connection && { host: hostOf(connection) }),
  };
  // Other projects must still have its agents, or it would hear nothing and never say why.
  if (request.projects && !request.agents) await agentsIn(app.store, { agents }, request.projects);
  const sealed = connection && sealConnection(await lastingSecret(app), id, connection);
  const destination = await app.store.write((commit) => saveChanges(commit, by, id, changes, sealed));
  const isSecretNew = connection?.channel === "webhook" && saved === null;
  return { ...destination, secret: isSecretNew ? secret : undefined };
}

export async function replaceWebhookSecret(app: App, by: Author, id: string): Promise<DestinationWithSecret> {
  const saved = unsealConnection(app.config.secret, await loadDestination(app.store.reader, id));
  if (saved === null) throw new Refusal("conflict", UNREADABLE);
  if (saved.channel !== "webhook") throw new Refusal("invalid_request", "Only a webhook has a signing secret.");
  const secret = newWebhookSecret();
  const sealed = sealConnection(await lastingSecret(app), id, { ...saved, secret });
  return { ...(await app.store.write((commit) => saveChanges(commit, by, id, {}, sealed))), secret };
}

/** Leaves alone a destination that is off already, or was given another address since this one was tried. */
export async function switchOff(commit: Commit, by: Author, { id, sealed }: SealedDestination): Promise<void> {
  const row = await findDestination(commit.tx, id);
  if (row?.sealed === sealed && settingsOf(row).enabled) await saveChanges(commit, by, id, { enabled: false });
}

export async function removeDestination(app: App, by: Author, id: string): Promise<void> {
  const saved = unsealConnection(app.config.secret, await loadDestination(app.store.reader, id));
  // This is the last use of its tokens. A Slack that cannot be reached is no reason to keep them.
  if (saved?.channel === "slackApp")
    await withNetwork(app, (network) => asBot(saved, network, (slack) => retireMessages(app, slack, id)));
  await app.store.write(async (commit) => {
    const { name, channel, host } = settingsOf(await loadDestination(commit.tx, id));
    if (channel === "push") throw new Refusal("conflict", "People add their own devices. Switch it off instead.");
    await deleteDestination(commit.tx, id);
    commit.record({ type: "destination.removed", by, data: { destinationId: id, name, channel, host } });
  });
}

/** One that the old secret cannot open is left as it is. */
export async function resealDestinations(
  _app: App,
  { tx }: Commit,
  { from, to }: { from: string; to: string },
): Promise<void> {
  for (const { id, sealed } of await findDestinations(tx)) {
    const connection = unsealConnection(from, { id, sealed });
    if (connection) await saveDestination(tx, id, { sealed: sealConnection(to, id, connection) });
  }
}

/** The names of those that this server's secret cannot open. */
export async function unreadableDestinations({ store, config }: App): Promise<string[]> {
  const rows = await findDestinations(store.reader);
  return rows
    .filter((row) => row.sealed !== "" && unsealConnection(config.secret, row) === null)
    .map((row) => settingsOf(row).name);
}
