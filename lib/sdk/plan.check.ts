// Only the type check runs this.
import type { Sayso } from "./sayso";

export async function keepsEachOutputType(sayso: Sayso): Promise<number | undefined> {
  const { count } = await sayso.plan({
    count: { title: "Count", effects: ["read"], perform: async ({ parameters }) => Object.keys(parameters).length },
    tell: { title: "Tell", dependsOn: ["count"], perform: ({ decision }) => decision.id },
  });
  return count.status === "succeeded" ? count.output : undefined;
}
