import type { Behaviour, Program, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { oneOf } from "@/lib/core/actions/shell/behaviours";
import { wordSet, wordsOf } from "@/lib/core/actions/word-set";
import { BACKUP } from "./backup";
import { BROWSERS } from "./browsers";
import { BUILD_TOOLS } from "./build-tools";
import { CLOUDS } from "./clouds";
import { CLUSTERS } from "./clusters";
import { CONTAINERS } from "./containers";
import { DATABASES } from "./databases";
import { ENVIRONMENTS } from "./environments";
import { FILES } from "./files";
import { FORGES } from "./forges";
import { GIT } from "./git";
import { HOSTING } from "./hosting";
import { HTTP } from "./http";
import { INFRASTRUCTURE } from "./infrastructure";
import { INTERPRETERS } from "./interpreters";
import { JAVASCRIPT } from "./javascript";
import { MIGRATIONS } from "./migrations";
import { NETWORK } from "./network";
import { PYTHON } from "./python";
import { SECURITY } from "./security";
import { SHELL_BUILTINS } from "./shell-builtins";
import { SOFTWARE } from "./software";
import { SYSTEM } from "./system";
import { TEXT } from "./text";
import { TRACKERS } from "./trackers";
import { WINDOWS } from "./windows";
import { WINDOWS_SHELLS } from "./windows-shells";
import { WRAPPERS } from "./wrappers";

export const FAMILIES: ProgramTable[] = [
  BACKUP,
  BROWSERS,
  BUILD_TOOLS,
  CLOUDS,
  CLUSTERS,
  CONTAINERS,
  DATABASES,
  ENVIRONMENTS,
  FILES,
  FORGES,
  GIT,
  HOSTING,
  HTTP,
  INFRASTRUCTURE,
  INTERPRETERS,
  JAVASCRIPT,
  MIGRATIONS,
  NETWORK,
  PYTHON,
  SECURITY,
  SHELL_BUILTINS,
  SOFTWARE,
  SYSTEM,
  TEXT,
  TRACKERS,
  WINDOWS,
  WINDOWS_SHELLS,
  WRAPPERS,
];

export interface KnownProgram {
  behaviour: Behaviour;
  valueFlags: ReadonlySet<string>;
  dryRun: string[];
  outputFlags: string[];
  folderFlags: string[];
  namesOwnFiles: boolean;
  /** It comes with the machine, so a package of the same name is something else. */
  isSystem: boolean;
}

const SYSTEM_FAMILIES = [FILES, NETWORK, SHELL_BUILTINS, SYSTEM, TEXT, WINDOWS, WINDOWS_SHELLS];

function prepare(entry: Program | Behaviour, family: ProgramTable): KnownProgram {
  const program: Program = typeof entry === "function" ? { does: entry } : entry;
  const { does, valueFlags = "", dryRun = "", outputFlags = "", folderFlags = "" } = program;
  return {
    behaviour: typeof does === "function" ? does : oneOf(does),
    valueFlags: wordSet(`${valueFlags} ${outputFlags} ${folderFlags}`),
    dryRun: wordsOf(dryRun),
    outputFlags: wordsOf(outputFlags),
    folderFlags: wordsOf(folderFlags),
    namesOwnFiles: program.namesOwnFiles ?? false,
    isSystem: SYSTEM_FAMILIES.includes(family),
  };
}

const PROGRAMS = new Map<string, KnownProgram>();
for (const family of FAMILIES) {
  for (const [names, entry] of Object.entries(family)) {
    const program = prepare(entry, family);
    for (const name of wordsOf(names)) PROGRAMS.set(name, program);
  }
}

/** `python3.12`, `gcc-14` and `mkfs.ext4` are found under their plain names. */
export function programNamed(name: string): KnownProgram | undefined {
  return (
    PROGRAMS.get(name) ?? PROGRAMS.get(name.slice(0, 60).replace(/-?\d+(?:\.\d+)*$|(?<=^(?:mkfs|fsck))\.\w+$/, ""))
  );
}
