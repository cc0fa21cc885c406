import { LIMITS } from "@/lib/contract/limits";
import type { CollectedKeys, PollError } from "@/lib/contract/machines";
import { PROBLEM_STATUS } from "@/lib/contract/problem";
import { showOwner } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal } from "@/lib/core/refusal";
import { issueAgentKey } from "@/lib/features/agents/create-key";
import { endKey, shutOutIfKeyless } from "@/lib/features/agents/keys";
import { toPerson } from "@/lib/features/people/authenticate";
import { type App, perApp } from "@/lib/http/app";
import { Throttle } from "@/lib/http/throttle";
import type { Commit } from "@/lib/record/commit";
import { earlierKeysOf, findCode, isOver, requestOf, saveCode } from "./codes";
import { POLL_SECONDS } from "./request-code";

const ERRORS: Record<PollError["error"], string> = {
  authorization_pending: "Nobody has confirmed the code yet.",
  slow_down: "Add five seconds to the time between polls.",
  expired_token: "The code expired before anyone confirmed it.",
  access_denied: "The connection was refused in the browser.",
  invalid_grant: "The code is not known, or has been used.",
};

/** Half the interval, since a network can bring two polls closer together. */
const PACE = { limit: 1, windowSeconds: POLL_SECONDS / 2, refusal: ERRORS.slow_down };

const pollsOf = perApp(() => new Throttle(LIMITS.connectCodes));

function failure(error: PollError["error"], description = ERRORS[error]): PollError {
  return { error, error_description: description };
}

interface Handover {
  reply: CollectedKeys | PollError;
  sequels: ((() => Promise<void>) | undefined)[];
}

/** The keys come to exist only now, in the commit that spends the code and ends those that they replace. */
async function handOver(app: App, commit: Commit, hash: string): Promise<Handover> {
  const { tx } = commit;
  const code = await findCode(tx, { hash });
  if (code?.status !== "confirmed" || !code.sessionId || !code.project)
    return { reply: failure("invalid_grant"), sequels: [] };
  // Deactivating someone, resetting their password and restoring a backup all end this sign-in for good.
  const session = await tx.session.findUnique({ where: { id: code.sessionId }, include: { user: true } });
  const person = session && toPerson(session.user, session.id);
  if (!person) throw new Refusal("forbidden", "The sign-in that confirmed the code has ended.");

  const { project } = code;
  const request = requestOf(code);
  const { host, expiresInSeconds } = request;
  const earlier = await earlierKeysOf(app, person, request, tx);
  const keys = [];
  for (const { name: client, installation } of request.clients) {
    const machine = { installation, host };
    const terms = { agent: client, project, owner: person.email, machine, expiresInSeconds };
    keys.push({ client, key: (await issueAgentKey(commit, person, terms)).key });
  }
  const sequels = [];
  const ending = { at: new Date().toISOString(), cause: "replaced" } as const;
  for (const key of earlier.filter(({ revokedAt }) => revokedAt === null)) {
    await endKey(commit, person, key, ending);
    sequels.push(await shutOutIfKeyless(app, commit, person, key));
  }
  await saveCode(tx, hash, { status: "connected" });
  return { reply: { owner: showOwner(person), project, keys }, sequels };
}

/** A poll that finds nothing to collect costs one read and no write. */
export async function collectKeys(app: App, secret: string): Promise<CollectedKeys | PollError> {
  const hash = sha256(secret);
  const code = await findCode(app.store.reader, { hash });
  if (code === null || code.status === "connected") return failure("invalid_grant");
  if (code.status === "refused") return failure("access_denied");
  if (isOver(code)) return failure("expired_token");
  if (code.status === "waiting") {
    if (!pollsOf(app).isUntouched(hash)) return failure("slow_down");
    pollsOf(app).take([hash, PACE]);
    return failure("authorization_pending");
  }
  const { reply, sequels } = await app.store
    .write((commit) => handOver(app, commit, hash))
    .catch(async (error: unknown): Promise<Handover> => {
      if (!(error instanceof Refusal) || PROBLEM_STATUS[error.code] >= 500) throw error;
      await app.store.write(({ tx }) => saveCode(tx, hash, { status: "refused" }));
      return { reply: failure("access_denied", error.hints.errors?.[0]?.message ?? error.message), sequels: [] };
    });
  for (const finish of sequels) await finish?.();
  return reply;
}
