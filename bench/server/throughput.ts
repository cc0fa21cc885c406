import { buildPlainRoute, echoRate, plainRouteRate } from "./baselines";
import { GATED, rateOf, report, ROUTINE } from "./measure";
import { withRig } from "./rig";

export async function throughput(): Promise<void> {
  buildPlainRoute();
  for (const provider of ["sqlite", "postgresql"] as const) {
    await withRig(provider, async ({ server, agent }) => {
      const [echo, plain] = [await echoRate(), await plainRouteRate(server.storage)];
      console.log(`        ${provider}: echo ${echo.toFixed(0)}/s, plain Next route ${plain.toFixed(0)}/s`);
      const url = `${server.url}/api/v1/decisions`;
      for (const [kind, body] of Object.entries({ routine: ROUTINE, gated: GATED })) {
        const rate = await rateOf({ url, key: agent.key, body });
        const figure = `${rate.toFixed(0)}/s, ${(rate / echo).toFixed(3)} of echo, ${(rate / plain).toFixed(1)}x plain`;
        report(`Create, ${kind}, ${provider}`, figure, "0.10 and 2x", rate >= echo * 0.1 && rate >= plain * 2);
      }
      const rate = await rateOf({ url: `${url}/${(await agent.ask(GATED)).id}`, key: agent.key });
      report(
        `Poll, ${provider}`,
        `${rate.toFixed(0)}/s, ${(rate / echo).toFixed(3)} of echo`,
        "0.15",
        rate >= echo * 0.15,
      );
    });
  }
}
