import pLimit, { type LimitFunction } from "p-limit";

/** Jobs of one lane run one at a time, in order. A lane takes memory only while it has jobs. */
export class Lanes {
  private readonly lanes = new Map<string, { limit: LimitFunction; jobs: number }>();

  async run<T>(name: string, job: () => Promise<T>): Promise<T> {
    const lane = this.lanes.get(name) ?? { limit: pLimit(1), jobs: 0 };
    this.lanes.set(name, lane);
    lane.jobs++;
    try {
      return await lane.limit(job);
    } finally {
      if (--lane.jobs === 0) this.lanes.delete(name);
    }
  }
}
