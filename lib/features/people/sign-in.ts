import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { authOf, mismatch } from "./better-auth";
import { doorsOf } from "./doors";
import { recognizeBrowser, rememberBrowser } from "./known-browser";
import { type Allowance, Throttle } from "@/lib/http/throttle";
import { passwordHashOf } from "./queries";

const refusal = "Too many failed sign-ins.";
const strangersRefusal = `${refusal} Use a browser that you have signed in with before, or ask an admin for a reset link.`;

export interface Attempt {
  email: string;
  password: string;
  address: string;
  cookies?: string;
}

function browserAllowances(email: string, browserId: string): [string, Allowance][] {
  return [
    [`browser ${browserId}`, { limit: 5, windowSeconds: 60, refusal }],
    [`browsers of ${email}`, { limit: 30, windowSeconds: 900, refusal }],
  ];
}

/**
 * Every count belongs to one email, so failures on others cost it nothing. An address's first try comes from an
 * allowance of its own, which one persistent stranger cannot use up.
 */
function strangerAllowances(throttle: Throttle, { email, address }: Attempt): [string, Allowance][] {
  const slowly = { windowSeconds: 900, refusal: strangersRefusal };
  const tries = `tries ${address} ${email}`;
  return [
    [`burst ${address} ${email}`, { limit: 5, windowSeconds: 60, refusal: strangersRefusal }],
    [tries, { ...slowly, limit: Infinity }],
    throttle.isUntouched(tries)
      ? [`first tries ${email}`, { ...slowly, limit: 60 }]
      : [`further tries ${email}`, { ...slowly, limit: 30 }],
  ];
}

/** Counts no guesses, so on its own it is only for a password that the caller has just set with a link. */
export async function startSession(app: App, email: string, password: string): Promise<string[]> {
  const passwordHash = await passwordHashOf(app.store.reader, email);
  if (passwordHash === null) throw mismatch();
  const cookies = await authOf(app).signIn(email, password);
  // A reset or a deactivation may have landed during the slow check.
  if (cookies === null || passwordHash !== (await passwordHashOf(app.store.reader, email))) throw mismatch();
  return [...cookies, rememberBrowser(app.config, { email, passwordHash })];
}

async function tryAccount(app: App, attempt: Attempt, passwordHash: string): Promise<string[]> {
  const { email, password } = attempt;
  const { guesses, queue } = doorsOf(app);
  const browserId = recognizeBrowser(app.config, { email, passwordHash }, attempt.cookies);
  const allowances = browserId ? browserAllowances(email, browserId) : strangerAllowances(guesses, attempt);
  // Counted before the slow check and given back on success, so that guesses sent together are all counted.
  guesses.take(...allowances);
  const lane = browserId ? `browsers of ${email}` : email;
  const cookies = await queue.check(lane, () => startSession(app, email, password));
  for (const [key] of allowances) guesses.giveBack(key);
  return cookies;
}

/** It fails just as a wrong password does. */
async function tryMadeUpEmail(app: App, attempt: Attempt): Promise<never> {
  const doors = doorsOf(app);
  doors.madeUpEmails.take(...strangerAllowances(doors.madeUpEmails, attempt));
  await doors.queue.feignCheck(attempt.email);
  throw mismatch();
}

/** Returns the `Set-Cookie` values. */
export async function signIn(app: App, attempt: Attempt): Promise<string[]> {
  const passwordHash = await passwordHashOf(app.store.reader, attempt.email);
  try {
    return await (passwordHash === null ? tryMadeUpEmail(app, attempt) : tryAccount(app, attempt, passwordHash));
  } catch (error) {
    if (error instanceof Refusal)
      doorsOf(app).failures.note(passwordHash === null ? null : attempt.email, error.code === "rate_limited");
    throw error;
  }
}
