import { LIMITS } from "@/lib/contract/limits";
import type { ConnectionRequest } from "@/lib/contract/machines";
import { isKey, type Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { requireOwnProject } from "@/lib/features/agents/projects";
import { type App, perApp } from "@/lib/http/app";
import { Throttle } from "@/lib/http/throttle";
import type { ConnectCode } from "@/lib/record/generated/sqlite/client";
import { earlierKeysOf, findCode, isOver, requestOf, saveCode } from "./codes";
import { readUserCode } from "./user-code";

const AGAIN = "Run the command again for a new one.";
const GUESSES = { limit: LIMITS.wrongCodesPerMinute, windowSeconds: 60, refusal: "Too many wrong codes." };

const guessesOf = perApp(() => new Throttle());

/** Whoever guessed a colleague's code would get that machine's calls, so wrong codes are counted for each person. */
async function lookUp(app: App, person: Person, typed: string): Promise<ConnectCode> {
  if (isKey(person.credential))
    throw new Refusal("forbidden", "A key cannot connect a machine. Sign in, and confirm the code in the browser.");
  const code = readUserCode(typed);
  if (code === undefined) throw refuseField("invalid_request", "code", "A code has eight letters and digits.");
  guessesOf(app).take([person.id, GUESSES]);
  const found = await findCode(app.store.reader, { code });
  if (found === null)
    throw new Refusal(
      "not_found",
      `No machine is waiting with that code. Check it against your terminal. If the command has ended, run it again.`,
    );
  guessesOf(app).giveBack(person.id);
  if (found.status !== "waiting" && found.sessionId !== person.credential) throw used();
  if (found.status !== "connected" && isOver(found)) throw new Refusal("expired", `This code has expired. ${AGAIN}`);
  return found;
}

function used(): Refusal {
  return new Refusal("conflict", `This code has been used. ${AGAIN}`);
}

/** Changes nothing. Once the code is answered, only the sign-in that answered can follow it. */
export async function inspectCode(app: App, person: Person, typed: string, from: string): Promise<ConnectionRequest> {
  const found = await lookUp(app, person, typed);
  const { code, address, createdAt } = found;
  const request = requestOf(found);
  const { clients, host, expiresInSeconds } = request;
  const project = (await earlierKeysOf(app, person, request))[0]?.project;
  return {
    code,
    status: found.status as ConnectionRequest["status"],
    clients: clients.map(({ name }) => name),
    host,
    address,
    isSameAddress: address === from,
    createdAt,
    expiresInSeconds,
    replaces: project ? { project } : undefined,
  };
}

type Answer = { status: "confirmed"; project: string } | { status: "refused" };

/** Looks again inside the commit, so that of two answers only one counts. */
export async function answerCode(app: App, person: Person, typed: string, answer: Answer): Promise<void> {
  const { hash } = await lookUp(app, person, typed);
  if (answer.status === "confirmed") await requireOwnProject(app.store.reader, person, answer.project);
  await app.store.write(async ({ tx }) => {
    if ((await findCode(tx, { hash }))?.status !== "waiting") throw used();
    await saveCode(tx, hash, { ...answer, sessionId: person.credential });
  });
}
