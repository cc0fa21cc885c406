import { keyRequestSchema } from "@/lib/contract/agents";
import { emailSchema } from "@/lib/contract/fields";
import { COMMAND_LINE } from "@/lib/core/actor";
import { validate } from "@/lib/core/validate";
import { withStore } from "@/lib/server/with-store";
import { createAgentKey, createPersonalKey } from "@/lib/features/agents/create-key";

export interface CreateFlags {
  agent?: string;
  project?: string;
  owner?: string;
  trusted?: boolean;
  user?: string;
  expires?: number;
  json?: boolean;
}

export async function create({ user, json, expires: expiresInSeconds, ...agentFlags }: CreateFlags): Promise<void> {
  const { agent, ...request } = validate(keyRequestSchema, agentFlags);
  if (user === undefined ? agent === undefined : Object.keys(agentFlags).length > 0) {
    throw new Error("Give either --agent NAME, with any --project, --owner and --trusted, or --user EMAIL.");
  }
  const created = await withStore((store) =>
    agent === undefined
      ? createPersonalKey(store, COMMAND_LINE, validate(emailSchema, user, "--user"), { expiresInSeconds })
      : createAgentKey(store, COMMAND_LINE, { agent, ...request, expiresInSeconds }),
  );
  console.log(json ? JSON.stringify(created) : created.key);
}
