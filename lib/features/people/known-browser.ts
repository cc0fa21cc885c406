import { createHmac, randomBytes } from "node:crypto";
import { parse, serialize } from "hono/utils/cookie";
import { sha256 } from "@/lib/core/record/chain";
import { DAY_SECONDS } from "@/lib/core/time";
import { isSameToken } from "@/lib/features/secret/compare";
import type { Config } from "@/lib/http/app";

/** The longest that browsers keep a cookie. */
const KEEP_SECONDS = 400 * DAY_SECONDS;

interface Account {
  email: string;
  passwordHash: string;
}

/** One for each account, so that people can share a browser. */
function cookieName({ email }: Account): string {
  return `sayso.browser_${sha256(email).slice(0, 12)}`;
}

/** It covers the password's hash, so whoever knew only an earlier password is a stranger again. */
function proofFor({ secret }: Config, { passwordHash }: Account, browserId: string): string {
  return `${browserId}.${createHmac("sha256", secret).update(`browser ${browserId} ${passwordHash}`).digest("hex")}`;
}

/** A `Set-Cookie` value that signs nobody in. It shows that this browser once had the password. */
export function rememberBrowser(config: Config, account: Account): string {
  return serialize(cookieName(account), proofFor(config, account, randomBytes(16).toString("hex")), {
    path: "/api/v1/sign-in",
    maxAge: KEEP_SECONDS,
    httpOnly: true,
    sameSite: "Strict",
    secure: config.publicUrl.startsWith("https:"),
  });
}

/** The browser's id, if it has signed in to this account before. */
export function recognizeBrowser(config: Config, account: Account, cookies = ""): string | null {
  const name = cookieName(account);
  const proof = parse(cookies, name)[name] ?? "";
  const [browserId = ""] = proof.split(".");
  const expected = proofFor(config, account, browserId);
  return isSameToken(proof, expected) ? browserId : null;
}
