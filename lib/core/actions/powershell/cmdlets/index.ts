import { wordsOf } from "@/lib/core/actions/word-set";
import type { Cmdlet } from "./cmdlet";
import { FILE_CMDLETS } from "./files";
import { LAUNCHERS } from "./launchers";
import { OBJECT_CMDLETS } from "./objects";
import { cmdletByVerb, SYSTEM_CMDLETS } from "./system";

export interface KnownCmdlet {
  /** Its own name, whichever alias it was found by. */
  name: string;
  cmdlet: Cmdlet;
}

const BUILT_IN_MODULE = /^microsoft\.powershell\.\w+\\/;

const CMDLETS: ReadonlyMap<string, KnownCmdlet> = new Map(
  [FILE_CMDLETS, LAUNCHERS, OBJECT_CMDLETS, SYSTEM_CMDLETS]
    .flatMap((table) => Object.entries(table))
    .flatMap(([key, cmdlet]) =>
      wordsOf(key).flatMap((group) => {
        const names = group.split("|");
        return names.map((alias): [string, KnownCmdlet] => [alias.toLowerCase(), { name: names[0] ?? alias, cmdlet }]);
      }),
    ),
);

export function cmdletNamed(typed: string): KnownCmdlet | undefined {
  const name = typed.toLowerCase().replace(BUILT_IN_MODULE, "");
  const known = CMDLETS.get(name);
  if (known) return known;
  const cmdlet = cmdletByVerb(name);
  return cmdlet && { name: typed, cmdlet };
}
