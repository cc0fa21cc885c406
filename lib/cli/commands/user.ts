import { text } from "node:stream/consumers";
import type { Command } from "commander";

interface AddFlags {
  role: string;
  name?: string;
}

/** The line end that `echo` or a file adds is not part of the password. */
export async function readPassword(): Promise<string> {
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}

async function add(email: string, { role, name }: AddFlags): Promise<void> {
  const { newUserSchema } = await import("@/lib/contract/access");
  const { COMMAND_LINE } = await import("@/lib/core/actor");
  const { validate } = await import("@/lib/core/validate");
  const { withStore } = await import("@/lib/server/with-store");
  const { addUser } = await import("@/lib/services/access/add-user");
  const user = validate(newUserSchema, {
    email,
    role,
    name: name ?? email.split("@")[0],
    password: await readPassword(),
  });
  await withStore((store) => addUser(store, user, { by: COMMAND_LINE }));
  console.log(`Added ${user.email} as an ${user.role}.`);
}

export function registerUser(program: Command): void {
  const user = program.command("user").description("Manage people, with the server up or down");
  user
    .command("add")
    .description("Add a person")
    .argument("<email>")
    .requiredOption("--role <role>", "admin, approver or auditor")
    .option("--name <name>", "the name shown on their answers")
    .requiredOption("--password-stdin", "read the password from standard input")
    .addHelpText(
      "after",
      `\nExample:\n  printf %s "$PASSWORD" | sayso user add you@example.com --role admin --password-stdin`,
    )
    .action(add);
}
