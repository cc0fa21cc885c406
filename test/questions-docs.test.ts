import assert from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import * as helpers from "@/lib/sdk/helpers";
import { useServer } from "./support/server";

const PAGE = ["questions", "skills"].map((name) => readFileSync(`docs/${name}.md`, "utf8")).join("\n");
const BLOCKS = [...PAGE.matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, code]) => ({ language, code: code! }));

describe("the pages on skills and questions", () => {
  const server = useServer();

  it("shows what a server really does", async () => {
    const agent = await server.agent();
    let last: any;
    let checked = 0;
    for (const { language, code } of BLOCKS.filter((block) => block.language !== "js")) {
      const [, method, path] = /^\/\/ (PUT|POST) (\S+)/.exec(code) ?? [];
      const json = language === "jsonc" && parse(code, [], { allowTrailingComma: true });
      if (method && path) {
        last = (
          await (path.endsWith("/answer") ? server.admin : agent).send(method, path.replace("{id}", last?.id), json)
        ).body;
        continue;
      }
      expect(last).toMatchObject(json || { stage: { text: code } });
      checked++;
    }
    expect(checked).toBeGreaterThan(5);
  });

  it("has a working example of the helpers, and names every one", () => {
    const { code } = BLOCKS.find(({ language }) => language === "js")!;
    const body = code
      .replace(/^import assert .*$/m, "")
      .replace(/import (\{.*?\}) from "sayso\/helpers"/s, "const $1 = helpers");
    new Function("assert", "helpers", body)(assert, helpers);
    expect(Object.keys(helpers).filter((name) => !PAGE.includes(`\`${name}\``))).toEqual([]);
  });

  it("points only at code that exists", () => {
    const [, map] = /^## Where the questions live$(.*?)^## /ms.exec(readFileSync("docs/development.md", "utf8"))!;
    const paths = [...map!.matchAll(/`([\w/-]+\.tsx?)`/g)].map(([, path]) => path!);
    expect(paths.length).toBeGreaterThan(20);
    expect(paths.filter((path) => !existsSync(path) && !existsSync(`lib/core/questions/${path}`))).toEqual([]);
  });
});
