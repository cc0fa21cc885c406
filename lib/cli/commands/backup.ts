import { resolve } from "node:path";
import type { Command } from "commander";
import { tell } from "@/lib/cli/terminal";

async function backUpTo(folder: string): Promise<void> {
  const { backUp } = await import("@/lib/server/backup");
  const { hasSecret } = backUp(process.env, folder);
  console.log(resolve(folder));
  tell("Backed up. To restore, start Sayso with SAYSO_DATA_DIR set to a copy of that folder.");
  if (!hasSecret)
    tell("The data folder has no secret. If the server is given SAYSO_SECRET, keep that with the backup.");
}

export function registerBackup(program: Command): void {
  program
    .command("backup")
    .description("Copy the SQLite data folder, keys included, with the server up or down")
    .argument("<folder>", "a new or empty folder")
    .addHelpText("after", "\nExample:\n  sayso backup /backups/sayso-$(date +%F)")
    .action(backUpTo);
}
