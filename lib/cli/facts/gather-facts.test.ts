import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { type Fact, factsSchema, type Need } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import { GIT_ENVIRONMENT, Repository } from "@/test/support/repository";
import { isTemporary } from "./bounds";
import { factSourceFor } from "./fact-source";
import { gatherFacts } from "./gather-facts";

const MARK = "marked-text";
let repository: Repository;

function gather(needs: Need[], root = repository.root): Promise<Fact[]> {
  return gatherFacts(needs, [], { cwd: root, folders: [root] });
}

async function sentOf(path: string, root?: string): Promise<string> {
  const abouts = ["text", "stamp", "path", "git", "settings"] as const;
  return JSON.stringify(
    await gather(
      abouts.map((about) => ({ about, path })),
      root,
    ),
  );
}

beforeAll(() => {
  for (const [name, value] of Object.entries(GIT_ENVIRONMENT)) vi.stubEnv(name, value);
  const secrets = [".env", "id_rsa", "secrets/load.py", ".claude/settings.local.json", "users.csv", "plain.sh"];
  repository = new Repository(Object.fromEntries(secrets.map((name) => [name, MARK])), { "env.sh": ".env" });
  repository.write({ ".git/marked": MARK, "binary.sh": `\0${MARK}`, "long.sh": MARK.repeat(LIMITS.knownTextLength) });
  linkSync(repository.path("id_rsa"), repository.path("twin.sh"));
  execFileSync("mkfifo", [repository.path("pipe.sh")]);
});
afterAll(() => {
  repository.remove();
  vi.unstubAllEnvs();
});

describe("whatever a server asks for", () => {
  it("a script in the workspace is sent", async () => {
    expect(await sentOf(repository.path("plain.sh"))).toContain(MARK);
  });

  it.each([
    ...[".env", "id_rsa", "secrets/load.py", ".claude/settings.local.json", ".git/marked"],
    ...["env.sh", "twin.sh", "users.csv", "binary.sh", "long.sh", "pipe.sh"],
  ])("nothing of %s is sent", async (name) => {
    expect(await sentOf(repository.path(name))).not.toContain(MARK);
  });

  it.skipIf(isTemporary(resolve("node_modules")))("no text from outside is sent, even by way of a link", async () => {
    mkdirSync("node_modules/.cache", { recursive: true });
    const outside = mkdtempSync(resolve("node_modules/.cache/outside-"));
    onTestFinished(() => rmSync(outside, { recursive: true }));
    writeFileSync(join(outside, "a.sh"), MARK);
    symlinkSync(outside, repository.path("outside"));
    for (const path of [
      `${outside}/a.sh`,
      repository.path("outside/a.sh"),
      `${repository.root}/../../..${outside}/a.sh`,
    ])
      expect(await sentOf(path)).not.toContain(MARK);
    expect(await sentOf(`${outside}/a.sh`, "/")).not.toContain(MARK);
    expect(await sentOf(`${outside}/a.sh`, outside)).toContain(MARK);
  });

  it.skipIf(isTemporary(resolve("node_modules")))("with no repository, the start folder bounds the texts", async () => {
    mkdirSync("node_modules/.cache", { recursive: true });
    const around = mkdtempSync(resolve("node_modules/.cache/outside-"));
    onTestFinished(() => rmSync(around, { recursive: true }));
    for (const folder of ["shop/src", "other"]) mkdirSync(join(around, folder), { recursive: true });
    for (const script of ["shop/a.sh", "other/a.sh"]) writeFileSync(join(around, script), MARK);
    const sent = async (cwd: string, script: string): Promise<string> => {
      const action = { tool: "Bash", input: {}, cwd: join(around, cwd) };
      const source = factSourceFor({ action }, join(around, "shop"));
      return JSON.stringify(await source?.gather([{ about: "text", path: join(around, script) }], []));
    };
    expect(await sent("shop/src", "shop/a.sh")).toContain(MARK);
    expect(await sent("other", "other/a.sh")).not.toContain(MARK);
  });

  it.each([
    ["notes", "k9Xw2mQv7TzR4bLp"],
    ["deploy/access", "k9Xw2mQv7TzR4bLp"],
    ["dev-env.sh", "export STRIPE=k9Xw2mQv7TzR4bLp"],
    ["secrets.py", 'STRIPE = "k9Xw2mQv7TzR4bLp"'],
    ["prod.secret.exs", 'config :shop, stripe: "k9Xw2mQv7TzR4bLp"'],
    ["mise.local.toml", '[env]\nSTRIPE = "k9Xw2mQv7TzR4bLp"'],
  ])("a value that no mask knows is not sent from %s", async (name, text) => {
    repository.write({ [name]: text });
    expect(await sentOf(repository.path(name))).not.toContain("k9Xw");
  });

  it("a script is sent though it has no ending, or the name of settings", async () => {
    repository.write({ tally: `#!/bin/sh\n${MARK}`, runnable: MARK, "check_env.py": `# ${MARK}\nport = 1\n` });
    chmodSync(repository.path("runnable"), 0o755);
    for (const name of ["tally", "runnable", "check_env.py"])
      expect(await sentOf(repository.path(name))).toContain(MARK);
  });

  it("a secret in a script is masked", async () => {
    repository.write({ "keyed.sh": "export DB_PASSWORD=k9Xw2mQv7TzR4bLp\n" });
    expect(await gather([{ about: "text", path: repository.path("keyed.sh") }])).toMatchObject([
      { text: "export DB_PASSWORD=[masked]\n" },
    ]);
  });

  it("the answer stays within the limits", async () => {
    repository.write({ "wide.sh": "ls -l\n".repeat(5000) });
    const given = await gather(Array(500).fill({ about: "text", path: repository.path("wide.sh") }));
    expect(factsSchema.parse({ given }).given).toHaveLength(LIMITS.facts);
  });

  it("git runs none of the repository's programs, and takes a name as no flag or pattern", async () => {
    const own = new Repository({ "a.txt": "a", ".gitattributes": "* filter=mark diff=mark\n" });
    onTestFinished(() => own.remove());
    const mark = join(own.around, "ran");
    own.commit("More");
    own.write({ "a.txt": "b", "*.txt": "a" });
    const programs = "core.fsmonitor core.pager core.sshCommand filter.mark.clean diff.mark.textconv gpg.program";
    for (const key of programs.split(" ")) own.git("config", key, `touch ${mark}`);
    const paths = ["a.txt", "*.txt"].map((name): Need => ({ about: "git", path: own.path(name) }));
    const push = { about: "push", path: own.root } as const;
    const flags = [
      { ...push, remote: `--output=${mark}` },
      { ...push, remote: "origin", refspec: `--output=${mark}` },
    ];
    expect(await gather([...paths, push, ...flags], own.root)).toMatchObject([
      { git: "changed" },
      { git: "new" },
      { sends: { ahead: 1 } },
      { sends: undefined },
      { sends: undefined },
    ]);
    expect(existsSync(mark)).toBe(false);
  });
});

it("sees a change that git was told to overlook", async () => {
  repository.git("update-index", "--assume-unchanged", "users.csv");
  repository.write({ "users.csv": `${MARK}!` });
  expect(await gather([{ about: "git", path: repository.path("users.csv") }])).toMatchObject([{ git: "changed" }]);
});

it("takes a workspace that lies behind a link for what it is", async () => {
  const root = join(repository.around, "linked");
  symlinkSync(repository.root, root);
  const path = join(root, "plain.sh");
  expect(await gather([{ about: "git", path }], root)).toEqual([{ about: "git", path, is: "file", git: "saved" }]);
});

it("names the branch that git itself would push to, whatever its settings", async () => {
  const own = new Repository({ "a.ts": "a" });
  onTestFinished(() => own.remove());
  own.git("checkout", "-q", "-b", "fix", "--track", "origin/main");
  own.commit("Fix");
  let named = 0;
  for (const mode of ["current", "upstream", "matching"]) {
    own.git("config", "push.default", mode);
    for (const words of [[], ["origin"], ["origin", "fix"], ["origin", "HEAD"], ["origin", "fix:other"]]) {
      const [fact] = await gather([{ about: "push", path: own.root, remote: words[0], refspec: words[1] }], own.root);
      const branch = fact?.about === "push" ? fact.sends?.branch : undefined;
      if (branch === undefined) continue;
      named++;
      const said = own.git("push", "--dry-run", "--porcelain", ...words);
      expect(said.match(/(?<=:refs\/heads\/)\S+/g), `${mode} ${words}`).toEqual([branch]);
    }
  }
  expect(named).toBe(13);
});
