import { text } from "node:stream/consumers";
import { printable } from "@/lib/cli/terminal";
import { newUserSchema } from "@/lib/contract/access";
import { COMMAND_LINE } from "@/lib/core/actor";
import { validate } from "@/lib/core/validate";
import { readPublicUrl } from "@/lib/server/config";
import { withStore } from "@/lib/server/with-store";
import { addUser } from "@/lib/features/people/add-user";
import { listMembers } from "@/lib/features/people/members";
import { confirmByCode } from "@/lib/features/people/passkeys/manage";
import { createResetLink, setPassword } from "@/lib/features/people/passwords";

export interface AddFlags {
  role: string;
  name?: string;
}

export interface ResetFlags {
  passwordStdin?: boolean;
}

/** The line end that `echo` or a file adds is not part of the password. */
async function readPassword(): Promise<string> {
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}

export async function add(email: string, { role, name }: AddFlags): Promise<void> {
  const user = validate(newUserSchema, {
    email,
    role,
    name: name ?? email.split("@")[0],
    password: await readPassword(),
  });
  await withStore((store) => addUser(store, user, { by: COMMAND_LINE }));
  console.log(`Added ${user.email} as an ${user.role}.`);
}

export async function list(): Promise<void> {
  const [members, directory] = await withStore((store) => Promise.all([listMembers(store), store.directory.read()]));
  if (members.length === 0) return console.error("Nobody has an account yet. `sayso user add` makes one.");
  const rows = members.map(({ email, name, role, projects, active }) => [
    email,
    name,
    role,
    projects === "all" ? "all" : projects.map((key) => directory.projectName(key)).join(","),
    active ? "active" : "deactivated",
  ]);
  printTable([["EMAIL", "NAME", "ROLE", "PROJECTS", "STATUS"], ...rows]);
}

function printTable(rows: string[][]): void {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widthOf(column)));
    console.log(printable(cells.join("  ").trimEnd()));
  }
}

export async function resetPassword(given: string, { passwordStdin }: ResetFlags): Promise<void> {
  const { email } = validate(newUserSchema.pick({ email: true }), { email: given });
  if (passwordStdin) {
    const { password } = validate(newUserSchema.pick({ password: true }), { password: await readPassword() });
    await withStore((store) => setPassword(store, COMMAND_LINE, email, password));
    console.log(`Changed the password of ${email}, ended their sign-ins and revoked their personal keys.`);
  } else {
    const publicUrl = readPublicUrl(process.env);
    console.log((await withStore((store) => createResetLink(store, COMMAND_LINE, publicUrl, { email }))).url);
  }
}

export async function confirmPasskey(given: string, code: string): Promise<void> {
  const { email } = validate(newUserSchema.pick({ email: true }), { email: given });
  const name = await withStore((store) => confirmByCode(store, COMMAND_LINE, email, code));
  console.log(printable(`The passkey "${name}" of ${email} can now approve.`));
}
