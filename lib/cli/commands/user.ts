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

async function list(): Promise<void> {
  const { withStore } = await import("@/lib/server/with-store");
  const { listMembers } = await import("@/lib/services/team/members");
  const members = await withStore(listMembers);
  if (members.length === 0) return console.error("Nobody has an account yet. `sayso user add` makes one.");
  const rows = members.map(({ email, name, role, projects, active }) => [
    email,
    name,
    role,
    projects === "all" ? "all" : projects.join(","),
    active ? "active" : "deactivated",
  ]);
  const table = [["EMAIL", "NAME", "ROLE", "PROJECTS", "STATUS"], ...rows];
  const widthOf = (column: number): number => Math.max(...table.map((row) => row[column]?.length ?? 0));
  for (const row of table)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    );
}

async function resetPassword(given: string, { passwordStdin }: { passwordStdin?: boolean }): Promise<void> {
  const { newUserSchema } = await import("@/lib/contract/access");
  const { COMMAND_LINE } = await import("@/lib/core/actor");
  const { validate } = await import("@/lib/core/validate");
  const { readConfig } = await import("@/lib/server/config");
  const { withStore } = await import("@/lib/server/with-store");
  const { createResetLink, setPassword } = await import("@/lib/services/team/passwords");
  const { email } = validate(newUserSchema.pick({ email: true }), { email: given });
  if (passwordStdin) {
    const { password } = validate(newUserSchema.pick({ password: true }), { password: await readPassword() });
    await withStore((store) => setPassword(store, COMMAND_LINE, email, password));
    console.log(`Changed the password of ${email}, and ended their sign-ins.`);
  } else {
    const { publicUrl } = readConfig(process.env);
    console.log((await withStore((store) => createResetLink(store, COMMAND_LINE, publicUrl, { email }))).url);
  }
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
  user.command("list").description("List people, with their roles and projects").action(list);
  user
    .command("reset-password")
    .description("Print a one-time link to choose a new password with, or set one")
    .argument("<email>")
    .option("--password-stdin", "set the password from standard input, in place of printing a link")
    .action(resetPassword);
}
