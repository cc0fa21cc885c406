import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { ApiClient, PASSWORD } from "./client";
import { freePort, type PortRange } from "./ports";
import type { Storage } from "./storage";

export const CLI = resolve("dist/sayso.cjs");

/** The caller's own Sayso settings must never reach a test's server. */
export function cleanEnvironment(env: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SAYSO_"));
  return { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv;
}

/** A whole PATH, for a machine that has nothing else. */
export function folderWithOnlyNode(parent: string): string {
  const folder = mkdtempSync(join(parent, "path-"));
  symlinkSync(process.execPath, join(folder, "node"));
  return folder;
}

export async function runCli(
  args: string[],
  env: Record<string, string>,
  input = "",
): Promise<{ code: number; stdout: string; stderr: string }> {
  const child = spawn(process.execPath, [CLI, ...args], { env: cleanEnvironment(env) });
  // A command that exits without reading its input is not a failure of the test.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stdout, stderr };
}

interface ProcessOptions {
  pages?: boolean;
  ports?: PortRange;
  env?: Record<string, string>;
}

/** The built `sayso serve`, as a process of its own. It keeps its port and its data across restarts. */
export class ServerProcess {
  child!: ChildProcess;
  /** All that it has printed. */
  output = "";

  private constructor(
    readonly storage: Storage,
    readonly port: number,
    private readonly options: ProcessOptions,
  ) {}

  static async start(storage: Storage, options: ProcessOptions = {}): Promise<ServerProcess> {
    const server = new ServerProcess(storage, await freePort(options.ports), options);
    await server.start();
    return server;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get setupLink(): string | undefined {
    return /http\S+\/setup\?token=\w+/.exec(this.output)?.[0];
  }

  start(): Promise<void> {
    const env = cleanEnvironment({ PORT: String(this.port), ...this.storage.env, ...this.options.env });
    const child = (this.child = spawn(process.execPath, [CLI, "serve", ...(this.options.pages ? [] : ["--no-pages"])], {
      env,
    }));
    return new Promise((resolveStarted, reject) => {
      const listen = (chunk: string): void => {
        this.output += chunk;
        if (chunk.includes("Sayso is running")) resolveStarted();
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", listen);
      child.on("close", () => reject(new Error(`The server exited:\n${this.output}`)));
    });
  }

  /** Resolves to its exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    if (this.child.exitCode === null && this.child.signalCode === null && this.child.kill(signal))
      await once(this.child, "exit");
    return this.child.exitCode;
  }

  async restart(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  /** The output of a command that must succeed, run on this server's database. */
  async cli(args: string[], input?: string): Promise<string> {
    const { code, stdout, stderr } = await runCli(args, this.storage.env, input);
    if (code !== 0) throw new Error(`sayso ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  async agent(name = "release-bot", ...flags: string[]): Promise<ApiClient> {
    return new ApiClient(this.url, await this.cli(["key", "create", "--agent", name, ...flags]));
  }

  /** A new person with a personal key. Their password is `PASSWORD`. */
  async person(role: string, name: string = role): Promise<ApiClient & { email: string; name: string }> {
    const email = `${name.toLowerCase().replaceAll(" ", "-")}@example.com`;
    await this.cli(["user", "add", email, "--role", role, "--name", name, "--password-stdin"], PASSWORD);
    return Object.assign(new ApiClient(this.url, await this.cli(["key", "create", "--user", email])), { email, name });
  }
}
