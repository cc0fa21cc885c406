import { randomInt } from "node:crypto";

/** No two of these look alike. Eight of them are 38 bits. */
const ALPHABET = "0123456789ACDEFHJKMNPRTVWXY";
const LENGTH = 8;

/** What each character may be typed as, Cyrillic and Greek twins included. */
// prettier-ignore
const LOOKALIKES = {
  0: "OQОΟ", 1: "IL|ІΙ", 2: "ZΖ", 5: "S", 6: "G", 8: "BВΒ", V: "U",
  A: "АΑ", C: "С", E: "ЕΕ", H: "НΗ", K: "КΚ", M: "МΜ", N: "Ν", P: "РΡ", T: "ТΤ", X: "ХΧ", Y: "УΥ",
};
const MEANT = new Map(Object.entries(LOOKALIKES).flatMap(([meant, twins]) => [...twins].map((twin) => [twin, meant])));

function grouped(characters: string[]): string {
  return characters.toSpliced(LENGTH / 2, 0, "-").join("");
}

export function newUserCode(): string {
  return grouped(Array.from({ length: LENGTH }, () => ALPHABET.charAt(randomInt(ALPHABET.length))));
}

/** The code that a person meant, or undefined if that cannot be one. */
export function readUserCode(typed: string): string | undefined {
  const bare = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\p{P}\p{Dash}\p{Cf}]/gu, "");
  const characters = [...bare].map((character) => MEANT.get(character) ?? character);
  const isCode = characters.length === LENGTH && characters.every((character) => ALPHABET.includes(character));
  return isCode ? grouped(characters) : undefined;
}
