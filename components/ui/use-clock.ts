import { createStore, useStore } from "./store";

const clock = createStore(Date.now());
if (typeof window !== "undefined") setInterval(() => clock.set(Date.now()), 1000);

/** Something derived from the time. The caller renders again only when the result changes. */
export function useClock<Value extends string | number | boolean | null>(derive: (now: number) => Value): Value {
  return useStore(clock, derive);
}
