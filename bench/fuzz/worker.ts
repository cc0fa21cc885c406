// Tries one input at a time, in a process that can be ended if it hangs.
import { messageOf } from "@/lib/sdk/errors";
import { checkGrowth } from "./growth";
import type { Damaged, Growing } from "./mutations";
import type { Target } from "./target";
import { check, TARGETS } from "./targets";

export interface Job {
  name: string;
  input: Damaged | Growing;
}

export interface Result {
  isAccepted?: boolean;
  ratio?: number;
  fault?: string;
}

function resultOf({ name, input }: Job): Result {
  const target = TARGETS[name] as Target;
  try {
    return "middle" in input ? { ratio: checkGrowth(target, input) } : { isAccepted: check(target, input) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

process.on("message", (job: Job) => process.send?.(resultOf(job)));
process.send?.({});
