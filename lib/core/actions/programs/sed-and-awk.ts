import { awkHasEffects } from "@/lib/core/actions/code/one-liners/awk";
import { fileCommandsIn } from "@/lib/core/actions/code/one-liners/sed";
import { READS, worded } from "@/lib/core/actions/findings";
import { listOf } from "@/lib/core/actions/phrases";
import { textsOf, touchAll } from "@/lib/core/actions/shell/behaviours";
import { exposedVariables } from "@/lib/core/actions/shell/environment";
import { readIgnoreChange } from "@/lib/core/actions/shell/ignore-files";
import type { Behaviour } from "@/lib/core/actions/shell/program-call";
import { literal } from "@/lib/core/actions/shell/scope";
import { scriptsAndFiles, touchInputs, writesFromScript } from "./text-inputs";

const SED_ADDS_A_LINE = /^(?:\$|\d+|\/[^/\n]*\/) ?[ai][^\n]*$/;

/** In `$w out`, the `$` is the last line and the letter is a command. */
const LINE_NUMBER = /(?<=^|,)\$(?![erRwW](?!\w))(?:\{?\w+\}?|\(\([\w$ +*-]{1,60}\)\))/g;

export const sed: Behaviour = (call) => {
  const { scripts, inputs } = scriptsAndFiles(call, "-e", "--expression");
  const commands = scripts.map(({ text, computed }) =>
    computed ? undefined : fileCommandsIn(text.replace(LINE_NUMBER, "1")),
  );
  const unseen =
    commands.includes(undefined) || call.options.has("-f", "--file")
      ? worded("runs-unfollowed-code", "Runs a sed script that can run commands or write other files.")
      : commands.flatMap((list = []) =>
          list.flatMap((text) => {
            const file = text.slice(1).trim();
            return /^r/i.test(text) ? touchAll("read", [literal(file)], call) : writesFromScript(file, inputs, call);
          }),
        );
  if (!call.options.has("-i", "-I", "--i*"))
    return [...unseen, ...touchInputs(call, inputs, false), ...exposedVariables(scripts, "Prints")];
  // A substitution in place shows nothing, and one that names what it replaces leaves the rest alone.
  const isAimed = scripts.every(({ text }) => /^s([^\w\s])\^?\w{2}[^;\n]*$/.test(text) || SED_ADDS_A_LINE.test(text));
  const printsNothing =
    call.options.has("-n", "--quiet") && !scripts.some(({ text }) => /[pP](?:\s*[;}\n]|\s*$|g$)/.test(text));
  const isEmptying = printsNothing || scripts.some(({ text }) => /^(?:1,\$)? ?d$/.test(text));
  const removals = scripts.filter(({ text }) => !/^\$ ?a/.test(text));
  return [
    ...unseen,
    ...(isEmptying && inputs.length > 0 ? worded("loses-file-contents", `Empties ${listOf(textsOf(inputs))}.`) : []),
    ...(isAimed ? [...READS, ...touchAll("edit", inputs, call)] : touchInputs(call, inputs, true)),
    ...readIgnoreChange(
      inputs,
      textsOf(removals).flatMap((text) => text.replaceAll("\\", "").match(/[\w.*-]+/g) ?? []),
    ),
  ];
};

const AWK_OUTPUT = /(>>?) ?"([\w./-]+)"(?= ?[;}])/g;

export const awk: Behaviour = (call) => {
  const { scripts, inputs } = scriptsAndFiles(call, "-e", "--source");
  const isUnseen =
    call.options.has("-f", "--file", "-l", "-E") ||
    scripts.some(({ text, computed }) => computed || awkHasEffects(text.replace(AWK_OUTPUT, "")));
  const outputs = scripts.flatMap(({ text }) =>
    [...text.matchAll(AWK_OUTPUT)].flatMap(([, sign, file = ""]) =>
      sign === ">" ? writesFromScript(file, inputs, call) : touchAll("append", [literal(file)], call),
    ),
  );
  const unseen = isUnseen
    ? worded("runs-unfollowed-code", "Runs an awk script that can run commands or write files.")
    : [];
  return [
    ...unseen,
    ...outputs,
    ...touchInputs(call, inputs, call.options.has("-i")),
    ...exposedVariables(call.args, "Prints"),
  ];
};
