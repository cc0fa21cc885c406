// The texts that an expression can come to, for the paths that code names.
import { posix } from "node:path";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import type { Token } from "./tokens";

/** Every text that it could be. Undefined if that cannot be told. */
export type Values = string[] | undefined;

/** Where the code runs. */
export interface Surroundings {
  folder: string | undefined;
  home: string;
  /** Python's modules whose own texts are read with it. */
  ownModules?: ReadonlySet<string>;
}

const MAX_VALUES = 64;
/** Of all the values of an expression together, since each use of a short name costs this much again. */
const MAX_CHARACTERS = 2048;

function ifFew(values: string[]): Values {
  const characters = values.reduce((total, { length }) => total + length, 0);
  return values.length > MAX_VALUES || characters > MAX_CHARACTERS ? undefined : values;
}

export function anyOf(choices: Values[]): Values {
  if (choices.length === 0 || choices.includes(undefined)) return undefined;
  return ifFew([...new Set(choices.flatMap((choice) => choice ?? []))]);
}

/** Each way to take one value of every part, put together from the left. */
export function combined(parts: Values[], combine: (left: string, right: string) => string): Values {
  let [values] = parts;
  for (const part of parts.slice(1)) {
    if (!values || !part || values.length * part.length > MAX_VALUES) return undefined;
    values = ifFew(values.flatMap((left) => part.map((right) => combine(left, right))));
  }
  return values;
}

export function concatenated(parts: Values[]): Values {
  return combined(parts, (left, right) => left + right);
}

/** An absolute part replaces what came before it. */
export function resolved(parts: Values[]): Values {
  return combined(parts, (left, right) => (left === "" || /^(?:[/\\]|\w:)/.test(right) ? right : `${left}/${right}`));
}

export function absolute(parts: Values[], { folder }: Surroundings): Values {
  return resolved([folder === undefined ? undefined : [folder], ...parts])?.map(tidied);
}

export function tidied(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

export function valuesOfString({ pieces = [] }: Token, evaluate: (tokens: Token[]) => Values): Values {
  const parts = pieces.map((piece) => (typeof piece === "string" ? [piece] : piece ? evaluate(piece) : undefined));
  return concatenated([[""], ...parts]);
}

/**
 * What each name is ever given, anywhere in the code. Order and scope are ignored, so a name stands for all of its
 * values at once, and one value that cannot be told makes it unknown everywhere.
 */
export class Variables {
  private readonly given = new Map<string, (() => Values)[]>();
  private readonly settled = new Map<string, Values>();
  private depth = 0;

  give(name: string, value: () => Values = () => undefined): void {
    const values = this.given.get(name) ?? [];
    values.push(value);
    this.given.set(name, values);
  }

  has(name: string): boolean {
    return this.given.has(name);
  }

  valuesOf(name: string): Values {
    if (this.settled.has(name) || this.depth > READ_LIMITS.depth / 10) return this.settled.get(name);
    // A name that is made from itself finds this.
    this.settled.set(name, undefined);
    this.depth++;
    const values = anyOf((this.given.get(name) ?? []).map((value) => value()));
    this.depth--;
    this.settled.set(name, values);
    return values;
  }
}
