import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `SAYSO_CHROMIUM`, else one on the PATH. Undefined leaves Playwright to use its own. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.SAYSO_CHROMIUM || candidates.find((path) => existsSync(path));
}

/** Runs before the tests. Playwright downloads nothing if it already has its browser. */
export default function installChromiumIfMissing(): void {
  if (findChromium()) return;
  execFileSync(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "chromium"], { stdio: "inherit" });
}
