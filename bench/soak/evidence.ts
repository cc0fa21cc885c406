import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ServerProcess } from "@/test/support/process";

function asPlain(_key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}

/** A folder with what it takes to trace a violation, since no two soaks run alike. */
export class Evidence {
  readonly folder = mkdtempSync(join(tmpdir(), "sayso-soak-"));

  /** What was done to the servers, and when. */
  log(line: string): void {
    appendFileSync(join(this.folder, "trouble.log"), `${new Date().toISOString()} ${line}\n`);
  }

  /** Every failed request is logged, which over a long soak is more than a string can hold. */
  takeOutput(server: ServerProcess): void {
    if (server.output !== "") appendFileSync(join(this.folder, `server-${server.port}.log`), server.output);
    server.output = "";
  }

  save(name: string, value: object): void {
    writeFileSync(join(this.folder, name), JSON.stringify(value, asPlain, 1));
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
