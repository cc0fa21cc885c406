import { DONE } from "@/lib/contract/access";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/team";
import { acceptInvitation, invite } from "./invitations";
import { listLinks, openLink, revokeLink } from "./links";
import { listColleagues } from "./members";
import { changePassword, createResetLink, resetPassword } from "./passwords";
import { updateMember } from "./update-member";
import { setCookies } from "./sign-in-routes";

const users = endpoint(declared.listMembers, async ({ app, actor }) => ({
  items: await listColleagues(app.store, actor),
}));

const updateUser = endpoint(declared.updateMember, ({ app, actor, params, body }) =>
  updateMember(app, actor, params.id, body),
);

const inviteUser = endpoint(declared.inviteMember, ({ app, actor, body }) => invite(app, actor, body));

const resetLink = endpoint(declared.createResetLink, ({ app, actor, params }) =>
  createResetLink(app.store, actor, app.config.publicUrl, params),
);

const links = endpoint(declared.listLinks, async ({ app }) => ({ items: await listLinks(app.store) }));

const withdrawLink = endpoint(declared.revokeLink, async ({ app, actor, params }) => {
  await revokeLink(app.store, actor, params.id);
  return DONE;
});

const inspectLink = endpoint(declared.inspectLink, ({ app, body }) => openLink(app.store.reader, body.token));

const join = endpoint(declared.acceptInvitation, async ({ app, body, http }) =>
  setCookies(app, http, await acceptInvitation(app, body)),
);

const reset = endpoint(declared.resetPassword, async ({ app, body, http }) =>
  setCookies(app, http, await resetPassword(app, body)),
);

const password = endpoint(declared.changePassword, async ({ app, actor, body, http }) =>
  setCookies(app, http, await changePassword(app, actor, body)),
);

export const teamEndpoints = [
  users,
  updateUser,
  inviteUser,
  resetLink,
  links,
  withdrawLink,
  inspectLink,
  join,
  reset,
  password,
];
