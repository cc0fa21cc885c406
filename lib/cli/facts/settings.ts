// Whether a settings file holds a token. Only the yes or no is sent.
import { homedir } from "node:os";
import { MIB } from "@/lib/contract/limits";
import { isSecretFile, isSettingsWithTokens } from "@/lib/core/actions/file-kinds";
import { maskSecrets, takeSecrets } from "@/lib/core/secrets";
import { bytesOf, workspaceOver } from "./bounds";
import { isWithin, realPathOf, statOf, type Surroundings } from "./places";

/** A mask may let a doubtful value be. Here any value under such a name counts, and any long run of random characters. */
const SUSPECT =
  /(?:token|secret|passw|pwd|credential|auth|bearer|cookie|[_-]pat\b|(?:api|access|private|[_-])key)[\w-]{0,40}["']?(?:\s{0,9}[:=]| (?=["'\w]))|:\/\/[^\s/]{1,200}@|(?=[\w+=-]{0,40}\d)[\w+=-]{32}/i;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function isClean(path: string, surroundings: Surroundings): boolean | undefined {
  const real = realPathOf(path);
  // The judge guesses where `~` is from the working directory, which may be in someone else's home.
  const isOwn = isWithin(path, homedir()) || workspaceOver(real, surroundings) !== undefined;
  if (!isOwn || !isSettingsWithTokens(path) || isSecretFile(path) || isSecretFile(real)) return undefined;
  const bytes = statOf(real)?.isFile() ? bytesOf(real, MIB / 4) : undefined;
  if (!bytes || bytes.includes(0)) return undefined;
  const text = bytes.toString();
  return !SUSPECT.test(text) && maskSecrets(text) === text && takeSecrets(parsed(text)).secrets.length === 0;
}
