import { expect, it } from "vitest";
import { cutBeforeMasking } from "./cut";
import { maskSecrets } from "./mask";

const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

it.each([
  [`ghp_${"a1B2c3".repeat(6)}`, /ghp_|a1B2/],
  ["postgres://ann:quince4711@db.example.com/shop", /quin/],
  ['password="quince medlar rowan sloe"', /quin|medl|rowa/],
  ["card 4242 4242 4242 4242", /4242/],
  [`-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n${KEY_LINE}\n-----END PRIVATE KEY-----`, /MIIE/],
])("leaves no part of %j in sight, wherever the cut falls", (secret, part) => {
  for (const lead of ["Don't wait, use this: ", `${"これを使って".repeat(40)}、`]) {
    const text = `${lead}${secret} and then tell me how it went`;
    for (let length = 1; length <= text.length; length++) {
      const cut = cutBeforeMasking(text, length);
      expect(cut.length).toBeLessThanOrEqual(length);
      expect(maskSecrets(cut)).not.toMatch(part);
    }
  }
});

it("keeps what fits, and cuts the rest between words or characters", () => {
  expect(cutBeforeMasking("Fix it", 6)).toBe("Fix it");
  expect(cutBeforeMasking(`Don't touch "main" or v2 until tomorrow`, 28)).toBe(`Don't touch "main" or v2…`);
  expect(cutBeforeMasking("🙂".repeat(300), 402)).toBe(`${"🙂".repeat(200)}…`);
});
