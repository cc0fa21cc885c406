import { expect, it } from "vitest";
import { maskRepeats } from "./sent";

it("masks in an error each piece of the input that the server masked, and nothing else", () => {
  const sent = { command: "login -u ann -p quince --pin 4711 now", keys: [{ pin: 90210 }], note: "ann" };
  const recorded = { command: "login -u ann -p [masked] --pin [masked] now", keys: [{ pin: "[masked]" }], note: "ann" };
  expect(maskRepeats("ann: quince, 4711 and 90210 are wrong now", recorded, sent)).toBe(
    "ann: [masked], [masked] and [masked] are wrong now",
  );
});
