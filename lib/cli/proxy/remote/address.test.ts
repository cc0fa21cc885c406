import { expect, it } from "vitest";
import { readAddress } from "./address";

const ENV = { SAYSO_KEY: "quince-key", TOKEN: " quince-token\r\n" };
const SHOP = "https://shop.example/mcp";

it("reads headers as people type them, and from variables", () => {
  const { headers, isExposed } = readAddress(` ${SHOP} `, ["Authorization:Bearer env:TOKEN ", " X-Team : a:b"], ENV);
  expect([headers, isExposed]).toEqual([{ authorization: "Bearer quince-token", "x-team": "a:b" }, false]);
});

it("reads an address and a variable's prefix in capitals", () => {
  const { url, headers } = readAddress("HTTPS://Shop.Example:443/MCP", ["AUTHORIZATION: Bearer ENV: TOKEN"], ENV);
  expect([url.href, headers]).toEqual(["https://shop.example/MCP", { authorization: "Bearer quince-token" }]);
});

it("makes a header of a URL's password, and hides it in every spelling", () => {
  const { url, headers, hideSecrets, isExposed } = readAddress("http://me:quince%22jam@shop.example/mcp", [], ENV);
  expect([url.href, isExposed]).toEqual(["http://shop.example/mcp", true]);
  expect(headers.authorization).toBe(`Basic ${btoa('me:quince"jam')}`);
  expect(hideSecrets(`mcp quince"jam quince\\"jam quince%22jam ${btoa('me:quince"jam')}`)).toBe(
    "mcp [masked] [masked] [masked] [masked]",
  );
});

it.each([
  ["shop.example/quince", [], "https://"],
  ["https:// shop.example/quince", [], "space"],
  ["https://shop.example /quince", [], "space"],
  [`${SHOP} ?key=quince`, [], "space"],
  ["env:MISSING", [], "MISSING is not set"],
  [`${SHOP}?key=quince-key`, [], "SAYSO_KEY"],
  [SHOP, ["Authorization: Bearer env:SAYSO_KEY"], "SAYSO_KEY"],
  [SHOP, ["Bearer quince"], "Name: value"],
  [SHOP, ["X-Key: quince\r\nHost: other"], "one line"],
  [SHOP, ["Mcp-Name: quince"], "itself"],
  [SHOP, ["X-Key: quince", "x-key: jam"], "once"],
])("refuses %s with %j, and quotes neither", (url, headers, cause) => {
  expect(() => readAddress(url, headers, ENV)).toThrow(cause);
  expect(() => readAddress(url, headers, ENV)).not.toThrow("quince");
});
