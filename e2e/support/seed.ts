import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs the seeder in a process of its own, since Playwright's loader cannot import the server. */
export async function seedDecisions(env: Record<string, string>, count: number, days = 30): Promise<void> {
  const script = `
    const { seedDecisions } = await import("./test/support/seed.ts");
    await seedDecisions(${JSON.stringify(env)}, ${count}, ${days});`;
  await promisify(execFile)(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", script]);
}
