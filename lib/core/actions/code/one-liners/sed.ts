import { Cursor } from "@/lib/core/actions/code/tokens";

/** Some versions of sed end a pattern at a delimiter in square brackets and some do not, so none may stand there. */
const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:[a-z]+:\]|(?!\1|\[[:.=])[^\]\n])*\]`;
const PATTERN = String.raw`(?:(?!\1)[^\\[\n]|\\[^]|${BRACKETS})*\1`;
const TEXT = String.raw`(?:(?!\1)[^\\]|\\[^])*\1`;
const DELIMITER = String.raw`([^\\\n[\]])`;

const HARMLESS = [
  /[\s\d,$!+~;{}]+/y,
  new RegExp(String.raw`(\/)${PATTERN}[IM]*`, "y"),
  new RegExp(String.raw`\\${DELIMITER}${PATTERN}[IM]*`, "y"),
  new RegExp(String.raw`s${DELIMITER}${PATTERN}${TEXT}[gpiImM\d]*(?=[\s;}]|$)`, "y"),
  new RegExp(String.raw`y${DELIMITER}${TEXT}${TEXT}(?=[\s;}]|$)`, "y"),
  // Any sign after a label would be a part of it.
  /[aic](?:[^\\\n]|\\[^])*|#.*|[:btT][ \w]*(?=[;}\n]|$)|[pPdDnNgGhHxlqQz=F]/y,
];
/** The rest of the line is the name of a file to read or write. */
const FILE_COMMAND = /[rRwW] +[\w./-]+(?=\n|$)/y;

/** The commands that name files, if all the others are harmless. `e` runs a command. */
export function fileCommandsIn(script: string): string[] | undefined {
  const cursor = new Cursor(script);
  const commands: string[] = [];
  while (cursor.next !== "") {
    if (HARMLESS.some((pattern) => cursor.take(pattern))) continue;
    const command = cursor.take(FILE_COMMAND);
    if (command === undefined) return undefined;
    commands.push(command);
  }
  return commands;
}
