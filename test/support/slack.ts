import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import { messageFaults, viewFaults } from "./slack-limits";

export const TEAM = "T0SAYSO";
const APP = "A0SAYSO";
const SCOPE_OF: Record<string, string> = {
  "users.info": "users:read",
  "users.lookupByEmail": "users:read.email",
  "conversations.open": "im:write",
  "chat.postMessage": "chat:write",
  "chat.postEphemeral": "chat:write",
  "chat.update": "chat:write",
};

export interface SlackMessage {
  channel: string;
  ts: string;
  text: string;
  blocks: any[];
}

/** All that a reader sees in some blocks. */
export function wordsOf(part: any): string {
  if (Array.isArray(part)) return part.map(wordsOf).join("\n");
  if (!part.blocks && typeof part.text === "string") return part.text;
  const inner = part.blocks ?? part.elements ?? part.text ?? part.label ?? [];
  return part.type?.startsWith("rich_text_") ? inner.map(wordsOf).join("") : wordsOf(inner);
}

/** The buttons that answer, as opposed to links. */
export function buttonsOf({ blocks }: SlackMessage): any[] {
  return blocks
    .filter(({ type }) => type === "actions")
    .flatMap(({ block_id, elements }) => elements.map((button: any) => ({ ...button, block_id })))
    .filter(({ url }) => url === undefined);
}

class Refused extends Error {}

/** One workspace with one app, on loopback: the Web API's methods that Sayso calls, and Socket Mode. */
export class SlackStandIn {
  botToken = `xoxb-1-${randomUUID()}`;
  appToken = `xapp-1-${APP}-${randomUUID()}`;
  scopes = ["chat:write", "im:write", "users:read", "users:read.email"];
  /** Where `apps.connections.open` points, if not here. */
  socketUrl?: string;
  readonly members: any[] = [];
  readonly messages: SlackMessage[] = [];
  readonly ephemerals: { channel: string; user: string; text: string }[] = [];
  readonly views: any[] = [];
  readonly calls: { method: string; args: any; status: number }[] = [];
  /** What Slack would have refused as malformed. */
  readonly faults: string[] = [];
  /** Those that are open, oldest first. */
  readonly sockets: WebSocket[] = [];
  /** Runs before a call is carried out, and can hold it up. */
  onCall?: (method: string) => unknown;
  private readonly limits = new Map<string, { seconds: number; since?: number }>();
  private readonly tickets = new Set<string>();
  private readonly triggers = new Set<string>();
  private readonly acks = new Map<string, () => void>();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private turn = 0;

  static async start(): Promise<SlackStandIn> {
    const slack = new SlackStandIn();
    const verifyClient = ({ req }: { req: IncomingMessage }) => slack.tickets.delete(req.url!.split("ticket=")[1]!);
    new WebSocketServer({ server: slack.server, verifyClient }).on("connection", (socket) => slack.greet(socket));
    await once(slack.server.listen(0, "127.0.0.1"), "listening");
    return slack;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** A destination's `slackApp`. */
  get settings() {
    return { botToken: this.botToken, appToken: this.appToken, apiUrl: `http://127.0.0.1:${this.port}/api/` };
  }

  close(): void {
    this.dropSockets();
    this.server.close().closeAllConnections();
  }

  addMember(email: string, traits: object = {}): any {
    const id = `U${this.members.length + 100}`;
    this.members.push({ id, team_id: TEAM, deleted: false, is_email_confirmed: true, profile: { email }, ...traits });
    return this.members.at(-1);
  }

  messagesTo({ id }: { id: string }): SlackMessage[] {
    return this.messages.filter(({ channel }) => channel === `D${id}`);
  }

  /** Answers that method with 429 for a while, from its next call on. */
  limitNext(method: string, seconds: number): void {
    this.limits.set(method, { seconds });
  }

  dropSockets(): void {
    for (const socket of this.sockets.splice(0)) socket.terminate();
  }

  askToReconnect(reason = "refresh_requested"): void {
    for (const socket of this.sockets.splice(0)) socket.send(JSON.stringify({ type: "disconnect", reason }));
  }

  /** Presses the first button whose label matches. It resolves when the app acknowledges. */
  click(member: { id: string }, message: SlackMessage, label: string | RegExp, changes: object = {}): Promise<void> {
    const button = buttonsOf(message).find(({ text }) => text.text.match(label));
    if (!button) throw new Error(`There is no button ${label} in: ${wordsOf(message)}`);
    const { channel, ts } = message;
    return this.interact(member, {
      type: "block_actions",
      container: { type: "message", message_ts: ts, channel_id: channel, is_ephemeral: false },
      channel: { id: channel, name: "directmessage" },
      message,
      actions: [{ ...button, action_ts: ts }],
      ...changes,
    });
  }

  /** Submits a modal, with the same text in each input. */
  submit(member: { id: string }, view: any, value: string | null): Promise<void> {
    const inputs = view.blocks.filter(({ type }: any) => type === "input");
    const values = Object.fromEntries(
      inputs.map(({ block_id, element }: any) => [block_id, { [element.action_id]: { type: element.type, value } }]),
    );
    return this.interact(member, { type: "view_submission", view: { ...view, state: { values } } });
  }

  /** Slack gives each payload to any one of an app's sockets. Here they take turns. */
  interact({ id }: { id: string }, details: object): Promise<void> {
    const [envelope_id, trigger_id] = [randomUUID(), randomUUID()];
    this.triggers.add(trigger_id);
    const payload = { user: { id, team_id: TEAM }, team: { id: TEAM }, api_app_id: APP, trigger_id, ...details };
    const socket = this.sockets[this.turn++ % this.sockets.length];
    if (!socket) throw new Error("The app has no socket open");
    socket.send(JSON.stringify({ envelope_id, type: "interactive", payload, accepts_response_payload: false }));
    return new Promise((resolve) => this.acks.set(envelope_id, resolve));
  }

  private greet(socket: WebSocket): void {
    this.sockets.push(socket);
    socket.on("error", () => {});
    socket.on("close", () => this.sockets.includes(socket) && this.sockets.splice(this.sockets.indexOf(socket), 1));
    socket.on("message", (data) => {
      const { envelope_id } = JSON.parse(String(data));
      this.acks.get(envelope_id)?.();
      this.acks.delete(envelope_id);
    });
    const hello = { type: "hello", num_connections: this.sockets.length, connection_info: { app_id: APP } };
    socket.send(JSON.stringify(hello));
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const method = request.url!.replace("/api/", "");
    const body = await text(request).catch(() => null);
    // Its sender was killed part of the way through.
    if (body === null) return;
    const args: any = Object.fromEntries(new URLSearchParams(body));
    for (const key of ["blocks", "view"]) args[key] &&= JSON.parse(args[key]);
    const limit = this.limits.get(method);
    const wait = limit ? limit.seconds - Math.floor((Date.now() - (limit.since ??= Date.now())) / 1000) : 0;
    const status = wait > 0 ? 429 : 200;
    this.calls.push({ method, args, status });
    await this.onCall?.(method);
    let reply;
    try {
      if (wait > 0) throw new Refused("ratelimited");
      reply = { ok: true, ...this.carryOut(method, args, request.headers.authorization) };
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      reply = {
        ok: false,
        error: error.message,
        ...(error.message === "missing_scope" && { needed: SCOPE_OF[method] }),
      };
    }
    const headers = { "content-type": "application/json", "x-oauth-scopes": this.scopes.join(",") };
    if (wait > 0) response.setHeader("retry-after", wait);
    response.writeHead(status, headers).end(JSON.stringify(reply));
  }

  private requireSound(faults: string[]): void {
    this.faults.push(...faults);
    if (faults.length > 0) throw new Refused(/^\w+$/.test(faults[0]!) ? faults[0] : "invalid_blocks");
  }

  private carryOut(method: string, args: any, authorization?: string): object {
    const token = method === "apps.connections.open" ? this.appToken : this.botToken;
    if (authorization !== `Bearer ${token}`) throw new Refused("invalid_auth");
    if (method in SCOPE_OF && !this.scopes.includes(SCOPE_OF[method]!)) throw new Refused("missing_scope");
    const found = <T>(item: T | undefined | false, error: string): T => {
      if (!item) throw new Refused(error);
      return item;
    };
    const member = (id: string) => this.members.find((each) => each.id === id);
    const { channel, ts, text, blocks } = args;
    switch (method) {
      case "apps.connections.open": {
        const ticket = randomUUID();
        this.tickets.add(ticket);
        return { url: `${this.socketUrl ?? `ws://127.0.0.1:${this.port}`}/link/?ticket=${ticket}` };
      }
      case "auth.test":
        return { team: "Example", team_id: TEAM, user_id: "UBOT", bot_id: "BBOT" };
      case "users.info":
        return { user: found(member(args.user), "user_not_found") };
      case "users.lookupByEmail": {
        const isTheirs = (each: any) => !each.deleted && each.profile.email.toLowerCase() === args.email.toLowerCase();
        return { user: found(this.members.find(isTheirs), "users_not_found") };
      }
      case "conversations.open":
        return { channel: { id: `D${found(member(args.users), "user_not_found").id}` } };
      case "chat.postMessage": {
        found(channel.startsWith("D") && member(channel.slice(1)), "channel_not_found");
        this.requireSound(messageFaults(args));
        const message = { channel, ts: `1800000000.${String(this.messages.length).padStart(6, "0")}`, text, blocks };
        this.messages.push(message);
        return { channel, ts: message.ts, message: { ...message, app_id: APP } };
      }
      case "chat.update": {
        const message = this.messages.find((each) => each.channel === channel && each.ts === ts);
        this.requireSound(messageFaults(args));
        // As in Slack, text without blocks removes them.
        Object.assign(found(message, "message_not_found"), { text, blocks: blocks ?? [] });
        return { channel, ts };
      }
      case "chat.postEphemeral":
        this.requireSound(messageFaults(args));
        this.ephemerals.push({ channel, user: args.user, text: blocks ? wordsOf(blocks) : text });
        return {};
      case "views.open":
        found(this.triggers.delete(args.trigger_id), "expired_trigger_id");
        this.requireSound(viewFaults(args.view));
        this.views.push(args.view);
        return { view: args.view };
      default:
        throw new Refused("unknown_method");
    }
  }
}
