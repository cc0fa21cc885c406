// A file that a person wrote, and faults that name its lines.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { z } from "zod";
import { LIMITS } from "@/lib/contract/limits";
import { Refusal } from "@/lib/core/refusal";
import { shorten } from "@/lib/core/shorten";
import { validate } from "@/lib/core/validate";

const MOST_FAULTS = 20;

export interface Source {
  file: string;
  /** Every line ends in `\n`, whatever it was saved with. */
  text: string;
  lineEnd: string;
}

export interface Fault {
  line: number;
  cause: string;
}

/** What a file holds, and the line of each path in it, such as `rules.0.then`. */
export interface Parsed {
  value: unknown;
  lineOf(path: string): number;
}

/** Some characters look right and are not, so a parser's own words would only puzzle. */
function hintAbout(line = ""): string {
  if (line.startsWith("```")) return " This line is a Markdown code fence: take it out.";
  if (/[“”„‘’]/.test(line)) return " This line has curly quotes: type straight ones.";
  return /[\u00a0\u200b\ufeff]/.test(line) ? " This line has a no-break or invisible space: type it again." : "";
}

export class FaultyFile extends Error {
  constructor({ file, text }: Source, faults: Fault[]) {
    const lines = text.split("\n");
    const describe = ({ line, cause }: Fault): string =>
      `${file}:${line}: ${shorten(cause, 600).replace(/(?<![.?])$/, ".")}${hintAbout(lines[line - 1])}`;
    const first = faults.toSorted((a, b) => a.line - b.line).slice(0, MOST_FAULTS);
    super(first.map(describe).join("\n"));
  }
}

/** Gives the line of an offset. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    // Offsets mostly come in order, so it goes on from the last.
    for (; at < offset; at++) if (text[at] === "\n") line++;
    for (; at > offset; at--) if (text[at - 1] === "\n") line--;
    return line;
  };
}

export function faultAt(source: Source, offset: number, cause: string): FaultyFile {
  return new FaultyFile(source, [{ line: lineFinder(source.text)(offset), cause }]);
}

export function decodeSource(file: string, bytes: Uint8Array): Source {
  if (bytes.length > LIMITS.policyFileBytes)
    throw faultAt({ file, text: "", lineEnd: "\n" }, 0, `The file is over ${LIMITS.policyFileBytes / 2 ** 20} MiB`);
  const saved = legacyHookDecode(bytes);
  const source = { file, text: saved.replace(/\r\n?/g, "\n"), lineEnd: saved.includes("\r\n") ? "\r\n" : "\n" };
  const garbled = source.text.search(/[\0\ufffd]/);
  if (garbled >= 0) throw faultAt(source, garbled, "This is not UTF-8 text. Save the file as UTF-8");
  return source;
}

/** The parsers call themselves for each level, and say so only by running out of stack. */
export function unlessTooDeep<T>(source: Source, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? faultAt(source, 0, "The file is nested too deeply") : error;
  }
}

export function validateParsed<T>(schema: z.ZodType<T>, source: Source, { value, lineOf }: Parsed): T {
  try {
    return validate(schema, value, "file");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const faults = (error.hints.errors ?? []).map(({ path, message }) => ({
      line: lineOf(path),
      cause: `${path}: ${message}`,
    }));
    throw new FaultyFile(source, faults);
  }
}
