import type { Command } from "commander";

interface CreateFlags {
  agent?: string;
  project?: string;
  trusted?: boolean;
  user?: string;
  json?: boolean;
}

async function create({ user, json, ...agentFlags }: CreateFlags): Promise<void> {
  const { keyRequestSchema } = await import("@/lib/contract/access");
  const { emailSchema } = await import("@/lib/contract/fields");
  const { COMMAND_LINE } = await import("@/lib/core/actor");
  const { validate } = await import("@/lib/core/validate");
  const { withStore } = await import("@/lib/server/with-store");
  const { createAgentKey, createPersonalKey } = await import("@/lib/services/access/create-key");
  const { agent, ...request } = validate(keyRequestSchema, agentFlags);
  if (user === undefined ? agent === undefined : Object.keys(agentFlags).length > 0) {
    throw new Error("Give either --agent NAME, with any --project and --trusted, or --user EMAIL.");
  }
  const created = await withStore((store) =>
    agent === undefined
      ? createPersonalKey(store, COMMAND_LINE, validate(emailSchema, user, "--user"))
      : createAgentKey(store, COMMAND_LINE, { agent, ...request }),
  );
  console.log(json ? JSON.stringify(created) : created.key);
}

export function registerKey(program: Command): void {
  program
    .command("key")
    .description("Manage keys, with the server up or down")
    .command("create")
    .description("Make a key, and print it and nothing else")
    .option("--agent <name>", "for this agent, which is created if new")
    .option("--project <name>", 'the agent\'s project, which is created if new (default: "default")')
    .option("--trusted", "believe the agent's declared effects")
    .option("--user <email>", "a personal key, which can do what that person can")
    .option("--json", "print the key with its id and owner")
    .addHelpText("after", "\nExample:\n  export SAYSO_KEY=$(sayso key create --agent release-bot)")
    .action(create);
}
