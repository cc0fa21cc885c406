import type { Command } from "commander";
import { CODING_AGENTS } from "@/lib/contract/coding-agents";

/** Mostly for the help: the launcher runs a hook itself, without loading this parser. */
export function registerHook(program: Command): void {
  program
    .command("hook")
    .summary("Answer a coding agent's hook; connect sets this up")
    .description("Read a coding agent's hook event on standard input, and print the ruling in that client's format.")
    .argument("<client>", Object.keys(CODING_AGENTS).join(", "))
    .option("--connection <file>", "the address and key that connect saved (default: SAYSO_URL and SAYSO_KEY)")
    .option(
      "--timeout <seconds>",
      "the client's timeout for this hook; it refuses shortly before (default: the client's)",
    )
    .option("--keep-local-prompts", "let Claude Code go on prompting for routine calls")
    .option("--no-task", "do not send your latest prompt with each call")
    .option("--observe", "only record the call: print nothing and exit 0, whatever happens")
    .action(async () => (await import("@/lib/cli/hook/run-hook")).runHook(process.argv.slice(3)));
}
