import { Option, type Command } from "commander";
import type { ConnectOptions } from "@/lib/cli/connect/connect";
import { MAX_HOOK_SECONDS } from "@/lib/cli/hook/deadline";
import { durationBetween, SETTINGS_HELP } from "@/lib/cli/options";
import { printable } from "@/lib/cli/terminal";
import { CODING_AGENTS, parseCodingAgent } from "@/lib/contract/coding-agents";
import { LIMITS } from "@/lib/contract/limits";

const MIN_HOOK_SECONDS = 30;

interface ConnectFlags extends ConnectOptions {
  undo?: boolean;
  json?: boolean;
}

const HELP = `
Examples:
  SAYSO_KEY=$(sayso key create --agent claude-code) sayso connect claude-code
  sayso connect claude-code --undo

The key is saved under ~/.sayso/connections, never in the client's settings.

${SETTINGS_HELP}`;

export function registerConnect(program: Command): void {
  program
    .command("connect")
    .summary("Send a coding agent's tool calls through Sayso")
    .description("Add Sayso's hook to a coding agent's settings, and check it with a real call. Safe to repeat.")
    .argument("<client>", Object.keys(CODING_AGENTS).join(", "))
    .option("--url <url>", "the server (default: SAYSO_URL)")
    .option("--here", "only for the current folder, not for all your work")
    .addOption(
      new Option("-t, --timeout <duration>", "how long a call waits for a person: 10m, 2h, 1d")
        .argParser(durationBetween(MIN_HOOK_SECONDS, MAX_HOOK_SECONDS))
        .default(LIMITS.defaultTimeoutSeconds, "1d"),
    )
    .option("--keep-local-prompts", "say nothing about routine calls, so that the client's own prompts stay")
    .option("--undo", "remove the hook and the saved key")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(connectClient);
}

async function connectClient(typedClient: string, flags: ConnectFlags): Promise<void> {
  const client = parseCodingAgent(typedClient);
  const name = CODING_AGENTS[client];
  const { connect, disconnect } = await import("@/lib/cli/connect/connect");
  const print = (result: object, lines: string[]): void =>
    console.log(flags.json ? JSON.stringify({ client, ...result }, null, 2) : printable(lines.join("\n")));

  if (flags.undo) {
    const result = await disconnect(client, flags.here ?? false);
    return print(result, [
      result.removed ? `Removed Sayso's hook from ${result.settings}` : `Sayso's hook is not in ${result.settings}`,
    ]);
  }
  const result = await connect(client, flags);
  print(result, [
    `${name} is connected to ${result.url} as "${result.agent}". A test call went through.`,
    `  Hook  ${result.settings}`,
    `  Key   ${result.connection}`,
    ...result.warnings.map((warning) => `\nWarning: ${warning}`),
    `\nRestart ${name} to load the hook. To remove it: sayso connect ${client}${flags.here ? " --here" : ""} --undo`,
  ]);
}
