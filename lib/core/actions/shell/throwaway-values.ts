// A variable may be named as a secret and still hold only what its line has made up, or got from the run's own server.
import { loopbackPortOf } from "@/lib/core/actions/addresses";
import { isOwnPort } from "@/lib/core/actions/loopback/own-servers";
import type { Scope } from "./scope";

const FILTERS = String.raw`(?: \| jq(?: -r)? ['"]?\.[\w.[\]]+['"]?)?`;
const MADE_UP = /^\$\((?:openssl rand -(?:hex|base64) \d+|uuidgen)\)$/;
const PICKED = new RegExp(String.raw`^\$\(echo "?\$(\w+)"?${FILTERS}\)$`);
const FETCHED = new RegExp(
  String.raw`^\$\(curl(?: -[sSf]+| -X [A-Z]+)* "?([^\s"$]+)"?(?: -[sSf]+| -X [A-Z]+| -[Hd] (?:'[^']*'|"(?:[^"$\x60\\]|\\.)*"))*${FILTERS}\)$`,
);
const LONGEST = 2000;

/** `written` is the substitution that a variable was given. */
export function isThrowaway(written: string, scope: Scope, mayPick = true): boolean {
  if (written.length > LONGEST || !written.startsWith("$(")) return false;
  const text = written.replace(/ *\\\n\s*/g, " ");
  const source = mayPick ? scope.variables.get(PICKED.exec(text)?.[1] ?? "") : undefined;
  if (source) return isThrowaway(source.text, scope, false);
  return MADE_UP.test(text) || isOwnPort(loopbackPortOf(FETCHED.exec(text)?.[1] ?? ""), scope);
}
