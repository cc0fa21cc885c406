import * as decisions from "@/lib/contract/endpoints/decisions";
import * as policy from "@/lib/contract/endpoints/policy";
import * as skills from "@/lib/contract/endpoints/skills";
import { endpoint } from "@/lib/http/endpoint";
import { runScan } from "@/lib/http/scans";
import { backtestPolicy } from "./backtest-policy";
import { judgeRequest } from "./judge-request";
import { previewRequest } from "./preview-request";
import { tryPolicy } from "./try-policy";

const judge = endpoint(decisions.judgeRequest, async ({ app, actor, body, query, turn }) => {
  if (body.skill ?? body.retryOf) await turn.takeHeavy();
  return judgeRequest(app, actor, body, query);
});

const preview = endpoint(skills.previewRequest, async ({ app, actor, body, query, turn }) => {
  await turn.takeHeavy();
  return previewRequest(app, actor, body, query);
});

const trial = endpoint(policy.tryPolicy, ({ app, actor, params, body }) =>
  tryPolicy(app, actor, params.name, { project: body.policy }, body),
);

const organisationTrial = endpoint(policy.tryOrganisationPolicy, ({ app, actor, body }) =>
  tryPolicy(app, actor, body.project ?? "default", { organisation: body.policy }, body),
);

const organisationBacktest = endpoint(policy.backtestOrganisationPolicy, (call) =>
  runScan(call, (abandoned) => backtestPolicy(call.app, null, call.body, abandoned)),
);

const backtest = endpoint(policy.backtestPolicy, (call) =>
  runScan(call, (abandoned) => backtestPolicy(call.app, call.params.name, call.body, abandoned)),
);

export const trialEndpoints = [judge, preview, trial, backtest, organisationTrial, organisationBacktest];
