import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/policy";
import { findGrants, listScopes } from "./find-grants";
import { revokeGrant } from "./grants";
import { groupEndpoints } from "./group-routes";
import { readOrganisationPolicy, updateOrganisationPolicy } from "./organisation-policy";
import { readPolicy, updatePolicy } from "./project-policy";
import { showGrant } from "./show-grants";

const read = endpoint(declared.readPolicy, ({ app, actor, params }) => readPolicy(app, actor, params.name));

const update = endpoint(declared.updatePolicy, ({ app, actor, params, query, body }) =>
  updatePolicy(app, actor, params.name, body, query.create),
);

const readOrganisation = endpoint(declared.readOrganisationPolicy, ({ app, actor }) =>
  readOrganisationPolicy(app, actor),
);

const updateOrganisation = endpoint(declared.updateOrganisationPolicy, ({ app, actor, body }) =>
  updateOrganisationPolicy(app, actor, body),
);

const grants = endpoint(declared.listGrants, async ({ app, actor, params }) => ({
  items: await listScopes(app, actor, params.name),
}));

const find = endpoint(declared.findGrants, ({ app, actor, query }) => findGrants(app, actor, query));

const revoke = endpoint(declared.revokeGrant, async ({ app, actor, params }) =>
  showGrant(app, actor, await revokeGrant(app, actor, params.id)),
);

export const policyEndpoints = [
  read,
  update,
  readOrganisation,
  updateOrganisation,
  grants,
  find,
  revoke,
  ...groupEndpoints,
];
