import { matchesGlob } from "@/lib/core/actions/glob";
import type { Names } from "@/lib/core/directory";

export function matchesName(glob: string | undefined, ...names: (string | undefined)[]): boolean {
  if (glob === undefined) return true;
  return names.some((name) => name !== undefined && matchesGlob(glob.toLowerCase(), name.toLowerCase()));
}

/**
 * A rename escapes no restriction. An `allow` rule follows it only by spelling the old name out, so that no later
 * pattern meets a name that is out of sight.
 */
export function matchesRenamed(
  glob: string | undefined,
  { name, formerNames = [] }: Names,
  restricts: boolean,
): boolean {
  return matchesName(glob, name, ...formerNames.filter((former) => restricts || former === glob?.toLowerCase()));
}
