import type { Command } from "commander";

export function registerMove(program: Command): void {
  program
    .command("move")
    .description("Copy everything from the SQLite data folder into an empty PostgreSQL database")
    .requiredOption("--to <url>", "a postgresql:// URL")
    .addHelpText("after", "\nStop the server first: what it stores after the copy stays behind in SQLite.")
    .action(async ({ to }: { to: string }) => (await import("@/lib/server/move")).moveToPostgresql(to));
}
