import * as declared from "@/lib/contract/endpoints/push";
import { DONE } from "@/lib/contract/access";
import { endpoint } from "@/lib/http/endpoint";
import { answerFromPush } from "./answer";
import { deviceName } from "./device-name";
import { addDevice, listDevices, removeDevice } from "./devices";
import { testDevice } from "./test-device";

export const pushEndpoints = [
  endpoint(declared.listDevices, ({ app, actor }) => listDevices(app, actor)),
  endpoint(declared.addDevice, ({ app, actor, body, http }) =>
    addDevice(app, actor, body, deviceName(http.req.header("user-agent"))),
  ),
  endpoint(declared.removeDevice, async ({ app, actor, params }) => {
    await removeDevice(app.store, actor, params.id);
    return DONE;
  }),
  endpoint(declared.testDevice, async ({ app, actor, params }) => ({ error: await testDevice(app, actor, params.id) })),
  endpoint(declared.answerFromPush, ({ app, actor, body }) => answerFromPush(app, actor, body)),
];
