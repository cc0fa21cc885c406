import type { Command } from "commander";
import type { CreateFlags } from "@/lib/cli/admin/keys";
import { parseLifetime } from "@/lib/cli/options";

export function registerKey(program: Command): void {
  program
    .command("key")
    .description("Manage keys, with the server up or down")
    .command("create")
    .description("Make a key, and print it and nothing else")
    .option("--agent <name>", "for this agent, which is created if new")
    .option("--project <name>", 'the agent\'s project, which is created if new (default: "default")')
    .option("--owner <email>", "whose agent it is: its cards go to that person")
    .option("--trusted", "believe the agent's declared effects")
    .option("--user <email>", "a personal key, which can do what that person can")
    .option("--expires <duration>", "how long it works: 12h, 90d (default: for ever)", parseLifetime)
    .option("--json", "print the key with its id and owner")
    .addHelpText("after", "\nExample:\n  export SAYSO_KEY=$(sayso key create --agent release-bot)")
    .action(async (flags: CreateFlags) => (await import("@/lib/cli/admin/keys")).create(flags));
}
