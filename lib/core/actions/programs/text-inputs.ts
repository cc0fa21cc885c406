// The files that a program goes through with a script or a pattern.
import { type Found, READS, worded } from "@/lib/core/actions/findings";
import { brief } from "@/lib/core/actions/phrases";
import { textsOf, touchAll } from "@/lib/core/actions/shell/behaviours";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { type Arg, literal } from "@/lib/core/actions/shell/scope";

/** For programs whose first operand is a script or a pattern, unless a flag gives it. */
export function scriptsAndFiles({ options, rest }: ProgramCall, ...flags: string[]): { scripts: Arg[]; inputs: Arg[] } {
  const flagged = options.values(...flags);
  // BSD sed takes an empty suffix after `-i`.
  const operands = rest.filter(({ text, after }) => text !== "" || after === undefined);
  return flagged.length > 0
    ? { scripts: flagged, inputs: operands }
    : { scripts: operands.slice(0, 1), inputs: operands.slice(1) };
}

export function touchInputs(call: ProgramCall, inputs: Arg[], isInPlace: boolean): Found[] {
  return [...READS, ...touchAll("read", inputs, call), ...(isInPlace ? touchAll("edit", inputs, call) : [])];
}

/** A file that a script writes is emptied when it is opened, which may be before it is read. */
export function writesFromScript(file: string, inputs: Arg[], call: ProgramCall): Found[] {
  call.run.spend(inputs.length);
  const isInput = textsOf(inputs).some((text) => text === file || text === `./${file}` || `./${text}` === file);
  return [
    ...touchAll("write", [literal(file)], call),
    ...(isInput
      ? worded("loses-file-contents", `Empties ${brief(file)} before it is read, so that its contents are lost.`)
      : []),
  ];
}
