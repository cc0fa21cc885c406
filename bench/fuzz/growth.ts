// Whether a reader's time grows faster than its text.
import type { Growing } from "./mutations";
import { fail, type Target } from "./target";

const SCALE = 8;
/** Midway, as a power, between linear growth, which gives 8, and quadratic, which gives 64. */
const WORST_RATIO = SCALE ** 1.5;
/** Anything higher is measured again. */
const CLEAR_RATIO = 1.5 * SCALE;
/** Below this, a ratio says more about noise and warming up than about the reader. */
const NOTICEABLE_MS = 60;
const ROUNDS = 7;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Gives how many times as long `SCALE` times the text takes, or nothing if it is too quick to tell. Noise only adds time,
 * so a suspect is measured again and each size counts by its quickest round.
 */
export function checkGrowth(target: Target, { start, middle, end }: Growing, clock = processorMs): number | undefined {
  const most = Math.floor((target.longest - start.length - end.length) / middle.length);
  const timeOf = (repeats: number, times: number): number => {
    const text = start + middle.repeat(repeats) + end;
    const before = clock();
    for (let done = 0; done < times; done++) target.accepts(text);
    return (clock() - before) / times;
  };
  let [short, long] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    long = Math.min(long, timeOf(most, 1));
    if (long < NOTICEABLE_MS) return undefined;
    // One short run can slip between two garbage collections. Together they make as much garbage as the long one.
    short = Math.min(short, timeOf(Math.ceil(most / SCALE), SCALE));
    if (long / short < CLEAR_RATIO) break;
  }
  if (long / short < WORST_RATIO) return long / short;
  return fail(
    `${SCALE} times the text takes ${Math.round(long / short)} times as long (${Math.round(long)} ms), repeating`,
    middle,
  );
}
