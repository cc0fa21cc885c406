import { setTimeout as sleep } from "node:timers/promises";
import { ApiClient, type Reply } from "@/test/support/client";
import type { ServerProcess } from "@/test/support/process";
import { pick, type Random } from "@/test/support/random";

/** What the clients sent and were told about one decision. The record is checked against this. */
export interface Account {
  isRoutine: boolean;
  statuses: Set<string>;
  /** The names of those who sent a yes, whether or not they heard back. */
  yesSentBy: Set<string>;
  /** The answers that a server acknowledged, as `status by name`. */
  answers: string[];
  /** The idempotency keys of the claims that a server acknowledged. */
  claims: Set<string>;
}

/** The servers, one seeded source of chance, and the clients' notes. */
export class World {
  readonly accounts = new Map<string, Account>();
  readonly violations: string[] = [];
  isOver = false;
  createsAcknowledged = 0;

  constructor(
    readonly servers: ServerProcess[],
    readonly random: Random,
  ) {}

  pick<T>(items: T[]): T {
    return pick(this.random, items);
  }

  account(id: string): Account {
    const account = this.accounts.get(id) ?? {
      isRoutine: false,
      statuses: new Set(),
      yesSentBy: new Set(),
      answers: [],
      claims: new Set(),
    };
    this.accounts.set(id, account);
    return account;
  }

  /** Repeats a request, on any server, until one gives a definite reply. */
  async send(
    key: string | undefined,
    method: string,
    path: string,
    body?: object,
    idempotencyKey?: string,
  ): Promise<Reply> {
    const headers: Record<string, string> = idempotencyKey ? { "idempotency-key": idempotencyKey } : {};
    for (let attempt = 0; attempt < 2000; attempt++) {
      const reply = await new ApiClient(this.pick(this.servers).url, key)
        .send(method, path, body, headers)
        .catch(() => null);
      if (reply && reply.status !== 503) {
        if (reply.status >= 500) this.violations.push(`${method} ${path} gave ${reply.text}`);
        if (reply.status < 300 && reply.body.id) this.account(reply.body.id).statuses.add(reply.body.status);
        return reply;
      }
      await sleep(50);
    }
    throw new Error(`No server answered ${method} ${path}.`);
  }
}
