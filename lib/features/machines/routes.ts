import * as declared from "@/lib/contract/endpoints/machines";
import { DONE } from "@/lib/contract/access";
import { addressOf } from "@/lib/http/client-address";
import { endpoint } from "@/lib/http/endpoint";
import { collectKeys } from "./collect-keys";
import { answerCode, inspectCode } from "./confirm-code";
import { disconnectMachine } from "./disconnect";
import { cancelCode, requestCode } from "./request-code";

export const machineEndpoints = [
  endpoint(declared.requestCode, ({ app, body, http }) => requestCode(app, body, addressOf(app, http))),
  endpoint(declared.collectKeys, async ({ app, body, http }) => {
    const reply = await collectKeys(app, body.device_code);
    return "error" in reply ? http.json(reply, 400) : reply;
  }),
  endpoint(declared.cancelCode, ({ app, body }) => cancelCode(app.store, body.device_code).then(() => DONE)),
  endpoint(declared.disconnectMachine, async ({ app, actor }) => ({ revoked: await disconnectMachine(app, actor) })),
  endpoint(declared.inspectCode, ({ app, actor, body, http }) =>
    inspectCode(app, actor, body.code, addressOf(app, http)),
  ),
  endpoint(declared.confirmCode, ({ app, actor, body: { code, project } }) =>
    answerCode(app, actor, code, { status: "confirmed", project }).then(() => DONE),
  ),
  endpoint(declared.refuseCode, ({ app, actor, body }) =>
    answerCode(app, actor, body.code, { status: "refused" }).then(() => DONE),
  ),
];
