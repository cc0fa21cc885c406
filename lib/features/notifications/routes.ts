import { DONE } from "@/lib/contract/access";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/notifications";
import { listDeliveries, retryDelivery, sendTest } from "./deliveries";
import {
  createDestination,
  listDestinations,
  removeDestination,
  replaceWebhookSecret,
  updateDestination,
} from "./destinations";
import { listEscalations, setEscalation } from "./escalation";
import { chooseChannel, listOwnChannels, noteLooking } from "./own-channels";

const destinations = endpoint(declared.listDestinations, async ({ app }) => ({
  items: await listDestinations(app),
  publicUrl: app.config.publicUrl,
}));

const create = endpoint(declared.createDestination, ({ app, actor, body }) => createDestination(app, actor, body));

const update = endpoint(declared.updateDestination, ({ app, actor, params, body }) =>
  updateDestination(app, actor, params.id, body),
);

const remove = endpoint(declared.removeDestination, async ({ app, actor, params }) => {
  await removeDestination(app, actor, params.id);
  return DONE;
});

const test = endpoint(declared.testDestination, ({ app, actor, params }) => sendTest(app, actor, params.id));

const replaceSecret = endpoint(declared.replaceWebhookSecret, ({ app, actor, params }) =>
  replaceWebhookSecret(app, actor, params.id),
);

const deliveries = endpoint(declared.listDeliveries, ({ app, query }) => listDeliveries(app, query));

const retry = endpoint(declared.retryDelivery, ({ app, params }) => retryDelivery(app, params.id));

const escalations = endpoint(declared.listEscalations, async ({ app }) => ({
  items: await listEscalations(app.store),
}));

const putEscalation = endpoint(declared.setEscalation, ({ app, actor, params, body }) =>
  setEscalation(app, actor, params.name, body),
);

const ownChannels = endpoint(declared.listOwnChannels, async ({ app, actor }) => ({
  items: await listOwnChannels(app, actor),
}));

const choose = endpoint(declared.chooseChannel, ({ app, actor, params, body }) =>
  chooseChannel(app, actor, params.channel, body.on),
);

const looking = endpoint(declared.setLooking, async ({ app, actor, body }) => {
  await noteLooking(app, actor, body.looking);
  return DONE;
});

export const notificationEndpoints = [
  ownChannels,
  choose,
  looking,
  destinations,
  create,
  update,
  remove,
  test,
  replaceSecret,
  deliveries,
  retry,
  escalations,
  putEscalation,
];
