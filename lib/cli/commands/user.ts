import type { Command } from "commander";
import type { AddFlags, ResetFlags } from "@/lib/cli/admin/users";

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
    .action(async (email: string, flags: AddFlags) => (await import("@/lib/cli/admin/users")).add(email, flags));
  user
    .command("list")
    .description("List people, with their roles and projects")
    .action(async () => (await import("@/lib/cli/admin/users")).list());
  user
    .command("reset-password")
    .description("Print a one-time link to choose a new password with, or set one")
    .argument("<email>")
    .option("--password-stdin", "set the password from standard input, in place of printing a link")
    .action(async (email: string, flags: ResetFlags) =>
      (await import("@/lib/cli/admin/users")).resetPassword(email, flags),
    );
  user
    .command("confirm-passkey")
    .description("Let a person's new passkey approve")
    .argument("<email>")
    .argument("<code>", "as they read it to you from Settings → Account")
    .action(async (email: string, code: string) => (await import("@/lib/cli/admin/users")).confirmPasskey(email, code));
}
