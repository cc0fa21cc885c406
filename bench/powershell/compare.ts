// Compares Sayso's parser with PowerShell's own: npm run bench:powershell -- [FILE…]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import fc from "fast-check";
import { parsePowerShell } from "@/lib/core/actions/powershell/read-powershell";
import { damagedScripts, windowsExamples } from "@/test/support/windows-examples";
import { type Fact, factsIn } from "./facts";

const SEED = Number(process.env.SEED ?? 1);
const DAMAGED_SCRIPTS = 20_000;
const SHOWN = 30;

/** With the last two, Sayso could miss something that runs. */
type Outcome = "same" | "both refuse" | "unread" | "only PowerShell refuses" | "only Sayso refuses" | "differs";

/** `null` stands for a script that PowerShell refuses. */
function askPowerShell(scripts: string[]): (Fact[] | null)[] {
  const folder = mkdtempSync(join(tmpdir(), "sayso-powershell-"));
  try {
    const [input, output] = [join(folder, "scripts.json"), join(folder, "facts.jsonl")];
    writeFileSync(input, JSON.stringify(scripts));
    const args = ["-NoProfile", "-NonInteractive", "-File", "bench/powershell/describe.ps1", input, output];
    const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    execFileSync(process.env.SAYSO_PWSH ?? "pwsh", args, { stdio: "inherit", env });
    const lines = readFileSync(output, "utf8").trim().split(/\r?\n/);
    return lines.map((line) => JSON.parse(line) as Fact[] | null);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function spelled(facts: Fact[]): string[] {
  return facts.map((fact) => JSON.stringify(fact.map((word) => word.trimEnd()))).sort();
}

function compare(script: string, theirs: Fact[] | null): { outcome: Outcome; detail?: string } {
  const tree = parsePowerShell(script);
  if (theirs === null) return { outcome: tree === "refused" ? "both refuse" : "only PowerShell refuses" };
  if (tree === "unread") return { outcome: "unread" };
  if (tree === "refused") return { outcome: "only Sayso refuses" };
  const [ours, expected] = [spelled(factsIn(tree)), spelled(theirs)];
  if (ours.join() === expected.join()) return { outcome: "same" };
  const only = (these: string[], others: string[]): string => these.filter((fact) => !others.includes(fact)).join(" ");
  return { outcome: "differs", detail: `Sayso ${only(ours, expected)}\n    PowerShell ${only(expected, ours)}` };
}

/** A `.jsonl` file gives the commands on its lines, and any other file is one script. */
function scriptsIn(file: string): string[] {
  const text = legacyHookDecode(readFileSync(file));
  if (!file.endsWith(".jsonl")) return [text];
  return text.split("\n").flatMap((line) => {
    const { command, input } = JSON.parse(line || "{}") as { command?: string; input?: { command?: unknown } };
    return [command ?? input?.command].filter((script) => typeof script === "string");
  });
}

const sets = Object.entries({
  examples: windowsExamples("powershell", "cmd", "git-bash", "syntax").map(({ command }) => command),
  "damaged examples": fc.sample(damagedScripts(), { seed: SEED, numRuns: DAMAGED_SCRIPTS }),
  "your files": process.argv.slice(2).flatMap(scriptsIn),
}).filter(([, scripts]) => scripts.length > 0);

const rows = sets.map(([name, all]) => {
  const scripts = [...new Set(all.map((script) => script.toWellFormed()))];
  const theirs = askPowerShell(scripts);
  const results = scripts.map((script, index) => ({ script, ...compare(script, theirs[index] ?? null) }));
  const faults = results.filter(({ outcome }) => outcome === "differs" || outcome === "only Sayso refuses");
  for (const { script, outcome, detail } of faults.sort((a, b) => a.script.length - b.script.length).slice(0, SHOWN))
    console.log(`${outcome}: ${JSON.stringify(script.slice(0, 200))}${detail ? `\n    ${detail.slice(0, 400)}` : ""}`);
  // Damage finds ever stranger corners, so that row is a measure and not a check.
  if (faults.length > 0 && name !== "damaged examples") process.exitCode = 1;
  const counts: Partial<Record<Outcome, number>> = {};
  for (const { outcome } of results) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return [name, counts];
});
console.table(Object.fromEntries(rows));
