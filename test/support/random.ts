/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** The Park-Miller generator: the same numbers on every run. */
export function seededRandom(seed: number): Random {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)]!;
}
