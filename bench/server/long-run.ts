import type { Action } from "@/lib/contract/request";
import { ServerProcess } from "@/test/support/process";
import type { Provider } from "@/test/support/storage";
import { bytesOnDisk } from "./disk";
import { hookCall, type Place, WORKSPACE } from "./hook-calls";
import { median, report, timeMs, UNLIMITED } from "./measure";
import { type Rig, withRig } from "./rig";

const CALLS = 5000;
const SAMPLES = 500;
const CALLS_IN_A_ROUND = 10;
/** As many as one prompt lasts, so that short runs store contexts no oftener than the long one. */
const CALLS_IN_A_SHORT_RUN = 20;
const MOST_RATIO = 1.15;

/** Ten calls in turn, as an agent makes them. The script goes through only because its text is known. */
function callAt(index: number): { action: Action; files: Place["files"] } {
  const round = String(Math.floor(index / CALLS_IN_A_ROUND)).padStart(4, "0");
  const [source, script] = [`${WORKSPACE}/src/order-${round}.ts`, `probe_${round}.py`];
  const bash = (command: string): Action => ({ tool: "Bash", input: { command } });
  const text = `print(${Number(round)} + 1)\n`;
  const actions: Action[] = [
    { tool: "Read", input: { file_path: source } },
    bash(`grep -n total ${source} | head`),
    { tool: "Edit", input: { file_path: source, old_string: "total", new_string: "sum" } },
    { tool: "Write", input: { file_path: `${WORKSPACE}/src/new-${round}.ts`, content: "export const a = 1;\n" } },
    bash("npm test"),
    { tool: "Write", input: { file_path: `${WORKSPACE}/${script}`, content: text } },
    bash(`python3 ${script}`),
    bash(`rm ${script}`),
    bash("npm run build"),
    bash("git status --short"),
  ];
  const action = actions[index % actions.length] as Action;
  return { action, files: action.tool === "Bash" ? { [`${WORKSPACE}/${script}`]: text } : {} };
}

/** The time of a routine call with its outcome. */
function timeCall(rig: Rig, runId: string, index: number): Promise<number> {
  const place = runId === "long" ? index : index % CALLS_IN_A_SHORT_RUN;
  const { action, files } = callAt(index);
  return timeMs(async () => (await hookCall(rig, { runId, place, files }, action, "approved")).succeed());
}

function shortRunAt(index: number): string {
  return `s${String(Math.floor(index / CALLS_IN_A_SHORT_RUN)).padStart(3, "0")}`;
}

async function bytesEach(rig: Rig, work: (index: number) => Promise<unknown>): Promise<number> {
  const settled = async (): Promise<number> => {
    await rig.server.storage.sql(rig.server.storage.provider === "postgresql" ? "VACUUM FULL" : "SELECT 1");
    return bytesOnDisk(rig);
  };
  const before = await settled();
  for (let index = 0; index < SAMPLES; index++) await work(index);
  return ((await settled()) - before) / SAMPLES;
}

/** A long run's calls take turns with those of runs that have just begun, so that both meet the same database. */
async function measure(rig: Rig, provider: Provider): Promise<void> {
  for (let index = 0; index < CALLS; index++) await timeCall(rig, "long", index);
  const times: Record<"early" | "late", number[]> = { early: [], late: [] };
  for (let index = 0; index < SAMPLES; index++) {
    times.early.push(await timeCall(rig, shortRunAt(index), index));
    times.late.push(await timeCall(rig, "long", CALLS + index));
  }
  const compare = (work: string, late: number, early: number, unit: string): void => {
    const figure = `${late.toFixed(1)} ${unit}, ${(late / early).toFixed(2)}x a run's first calls (${early.toFixed(1)})`;
    report(`${work} after 5,000 calls, ${provider}`, figure, `${MOST_RATIO}x`, late <= early * MOST_RATIO);
  };
  compare("Time", median(times.late), median(times.early), "ms");
  const early = await bytesEach(rig, (index) => timeCall(rig, shortRunAt(SAMPLES + index), index));
  compare("Disk", await bytesEach(rig, (index) => timeCall(rig, "long", CALLS + SAMPLES + index)), early, "bytes");

  const server = await ServerProcess.start(rig.server.storage, { env: UNLIMITED });
  const ms = await timeCall({ ...rig, server }, "long", CALLS + 2 * SAMPLES).finally(() => server.stop());
  report(`That run's next call on a new server, ${provider}`, `${ms.toFixed(0)} ms`, "3000 ms", ms <= 3000);
}

export async function longRun(): Promise<void> {
  for (const provider of ["sqlite", "postgresql"] as const)
    await withRig(provider, (rig) => measure(rig, provider), { pages: false });
}
