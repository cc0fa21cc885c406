import type { Command } from "commander";

const HELP = `
Settings, from the environment:
  PORT                4100
  SAYSO_HOST          127.0.0.1
  SAYSO_DATA_DIR      ~/.sayso
  SAYSO_PUBLIC_URL    the address that people use, for links
  SAYSO_DATABASE_URL  a postgresql:// URL; SQLite without it
docs/configuration.md has the rest.`;

export function registerServe(program: Command): void {
  program
    .command("serve")
    .description("Run the server: the inbox and the API, on one port")
    .option("--no-pages", "serve only the API")
    .addHelpText("after", HELP)
    .action(async (flags: { pages: boolean }) => (await import("@/lib/server/serve")).serve(flags));
}
