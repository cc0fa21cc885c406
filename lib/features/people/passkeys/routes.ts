import * as declared from "@/lib/contract/endpoints/passkeys";
import { DONE } from "@/lib/contract/access";
import { setCookies } from "@/lib/features/people/sign-in-routes";
import { endpoint } from "@/lib/http/endpoint";
import { addPasskey, confirmPasskey, removePasskey, renamePasskey } from "./manage";
import { challengePerson, signInWithPasskey } from "./use-passkey";
import { challengeToUse } from "./webauthn";

export const passkeyEndpoints = [
  endpoint(declared.challengeStranger, ({ app }) => challengeToUse(app.config, { to: "sign-in" }, [])),
  endpoint(declared.signInWithPasskey, async ({ app, body, http }) =>
    setCookies(app, http, await signInWithPasskey(app, body.passkey)),
  ),
  endpoint(declared.challengePerson, ({ app, actor, body }) => challengePerson(app, actor, body)),
  endpoint(declared.addPasskey, ({ app, actor, body }) => addPasskey(app, actor, body)),
  endpoint(declared.renamePasskey, ({ app, actor, params, body }) =>
    renamePasskey(app.store, actor, params.id, body.name).then(() => DONE),
  ),
  endpoint(declared.confirmPasskey, ({ app, actor, params, body }) =>
    confirmPasskey(app, actor, params.id, body.passkey).then(() => DONE),
  ),
  endpoint(declared.removePasskey, ({ app, actor, params }) =>
    removePasskey(app.store, actor, params.id).then(() => DONE),
  ),
];
