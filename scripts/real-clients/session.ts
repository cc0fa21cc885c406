import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { ApiClient } from "@/test/support/client";
import { CLI } from "@/test/support/process";
import type { RealClient } from "./clients";
import { startMockModel, type MockModel, type Step } from "./mock-model";

const LIMIT_MS = 180_000;

export interface Session {
  /** Runs the client to its end, and resolves to what it printed. */
  run(args: string[]): Promise<string>;
  /** The files that commands have made. */
  marks(): string[];
  /** Changes the settings that `sayso connect` wrote. */
  editSettings(edit: (text: string) => string): void;
  model: MockModel;
  remove(): void;
}

/** A client in a throwaway home folder, connected by the real `sayso connect`, with a scripted model. */
export async function openSession(
  bin: string,
  client: RealClient,
  agent: ApiClient,
  steps: Step[],
  connectFlags: string[] = [],
): Promise<Session> {
  const root = mkdtempSync(join(tmpdir(), "sayso-real-"));
  const [home, cwd] = [join(root, "home"), join(root, "project")];
  const model = await startMockModel(steps);
  // Sayso does not know this script, so it asks about it.
  const files = { ...client.files?.(model.url), "../project/mark": '#!/bin/sh\ntouch "$1.mark"\n', ".keep": "" };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o755 });
  }

  // Nothing is inherited but PATH, and any request that is not for loopback goes to the mock, which refuses it.
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1,localhost" };
  const env = { PATH: process.env.PATH, HOME: home, ...proxy, ...client.env(model.url) };
  const execute = async (program: string, args: string[], extra = {}): Promise<string> => {
    const running = promisify(execFile)(program, args, {
      cwd,
      env: { ...env, ...extra } as NodeJS.ProcessEnv,
      timeout: LIMIT_MS,
    });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    return stdout + stderr;
  };
  const connected = await execute(process.execPath, [CLI, "connect", client.name, "--json", ...connectFlags], {
    SAYSO_URL: agent.url,
    SAYSO_KEY: agent.key,
  });

  const { settings } = JSON.parse(connected);

  return {
    model,
    editSettings: (edit) => writeFileSync(settings, edit(readFileSync(settings, "utf8"))),
    run: (args) => execute(join(bin, client.program), args),
    marks: () =>
      readdirSync(cwd)
        .flatMap((name) => /^(.+)\.mark$/.exec(name)?.[1] ?? [])
        .sort(),
    remove() {
      model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
