import { noticingMismatch } from "@/lib/cli/mismatch";
import { nodeFetch } from "@/lib/cli/node-fetch";
import type { RuleWarning } from "@/lib/contract/policy";
import type { Backtest } from "@/lib/contract/trials";
import { Connection } from "@/lib/sdk/connection";
import type { PolicyFile } from "./policy-file";

export type Saved = PolicyFile & { version: number; warnings?: RuleWarning[] };

export function hasKey(): boolean {
  return Boolean(process.env.SAYSO_KEY?.trim());
}

/** A project's policy on the server, or with no project the organisation's. */
export class SavedPolicy {
  readonly name: string;
  readonly #path: string;
  readonly #connection: Connection;

  constructor(project: string | undefined) {
    if (!hasKey()) throw new Error("No key. Set SAYSO_KEY to a person's, from `sayso key create --user EMAIL`.");
    this.name = project ? `the policy of ${project}` : "the organisation's policy";
    this.#path = project ? `/projects/${encodeURIComponent(project)}/policy` : "/policy";
    this.#connection = new Connection({ fetch: noticingMismatch(nodeFetch), retrySeconds: 3 });
  }

  read(): Promise<Saved> {
    return this.#connection.send({ method: "GET", path: this.#path });
  }

  backtest({ project: _project, version: _version, ...body }: PolicyFile): Promise<Backtest> {
    return this.#connection.send({ method: "POST", path: `${this.#path}/backtest`, body });
  }

  /** Refused unless `version` is still the latest. */
  save({ project: _project, ...draft }: PolicyFile, version: number): Promise<Saved> {
    return this.#connection.send({ method: "PUT", path: this.#path, body: { ...draft, version }, isOnce: true });
  }
}
