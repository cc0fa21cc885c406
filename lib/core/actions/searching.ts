// How much of a file a search shows, for grep and its like and for the coding agents' search tools.
import { namingOf } from "@/lib/core/secrets/names";
import type { Access } from "./file-access";
import { type Found, found } from "./findings";
import { isSecretVariable } from "./secret-names";

const NEAR_SECRETS = /key|token|secret|pass|cred|auth|bearer|api|env|export|header|mcp|url|sk-|gh[pos]_|xox|akia/i;
const START_OF_A_TOKEN = /\b(?:sk[-_](?:live|ant|proj)|sk-$|gh[pos]_|github_pat_|xox[bp]|AKIA|PRIVATE KEY)/;

export interface Search {
  /** Empty where they are not known. */
  patterns: string[];
  /** False if it only counts, or names the files. */
  showsLines: boolean;
  /** It also shows lines that do not match. */
  showsOtherLines: boolean;
}

function alternativesOf(pattern: string): string[] {
  return pattern.split(/\\?\|/);
}

/** A name in capitals could be a vendor's, whose line holds its key. */
function isHarmlessWord(text: string): boolean {
  return /[a-z]{3}|PATH|HOME/.test(text.replace(/\[[^\]]{0,40}\]/g, "")) && !NEAR_SECRETS.test(text) && !isVendor(text);
}

function isVendor(text: string): boolean {
  return /anthropic|openai|gemini|github|gitlab|aws|stripe|slack/i.test(text);
}

/** `^PORT=` matches one line of a list of variables, and its name says that it holds no secret. So does `DB_HOST`. */
export function picksPlainSetting(pattern: string): boolean {
  return alternativesOf(pattern).every((text) => {
    const name =
      /^\^([A-Z][A-Z\d_]{0,60})=$/.exec(text)?.[1] ?? /^\^?([A-Z]{2,30}_(?:HOST|PORT|ENV))=?$/.exec(text)?.[1];
    return name !== undefined && namingOf(name) === "plain" && !isSecretVariable(name);
  });
}

export function searchAccess({ patterns, showsLines, showsOtherLines }: Search): Access {
  if (!showsLines) return "use";
  if (patterns.length > 0 && !showsOtherLines && patterns.every(picksPlainSetting)) return "use";
  const isNarrow = patterns.length > 0 && !showsOtherLines && patterns.flatMap(alternativesOf).every(isHarmlessWord);
  return isNarrow ? "search" : "read";
}

/** Whether the pattern would match a secret's own line in a settings file, and not only code that uses it. */
export function huntsSecrets(pattern: string): boolean {
  return alternativesOf(pattern).some((text) => {
    const name = /^[(^]*(\w+)[)=]*$/.exec(text)?.[1] ?? "";
    const isSetting =
      (name === name.toUpperCase() && isSecretVariable(name)) || /^(?:password|secret|api_?key)$/.test(name);
    return isSetting || START_OF_A_TOKEN.test(text);
  });
}

export const HUNTS_SECRETS: Found[] = found("searches-for-secrets");

/** For a filter of jq or yq: whether it shows only the names of keys, or one part that is no place for a token. */
export function picksHarmlessKeys(filter: string): boolean {
  if (/^(?:[\w.]+ ?\| ?)?(?:keys|length|type|empty)(?:\[\])?$/.test(filter)) return true;
  return (
    /^(?:\.\w+)+(?:\[\])?$/.test(filter) && !NEAR_SECRETS.test(filter) && !/projects|servers|provider/i.test(filter)
  );
}
