import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { runContextSchema } from "@/lib/contract/run-context";
import { Repository } from "@/test/support/repository";
import { describeRun } from "./describe-run";
import { remoteIn, repoNameOf } from "./remote";
import { repositoryAround } from "./repository";

function shop(): Repository {
  const repository = new Repository({ "web/src/a.js": "" });
  onTestFinished(() => repository.remove());
  repository.git("remote", "set-url", "origin", "git@example.com:acme/shop.git");
  return repository;
}

function addWorktree(repository: Repository, name: string): string {
  const folder = join(repository.around, name);
  repository.git("worktree", "add", "-q", "-b", name, folder);
  return folder;
}

afterEach(() => vi.unstubAllEnvs());

describe("the repository around a folder", () => {
  it("is found from a package of it, on a branch or on none", () => {
    const repository = shop();
    const { root } = repository;
    repository.git("switch", "-qc", "fix/größe");
    const expected = { root, worktrees: [], repo: "example.com/acme/shop", branch: "fix/größe" };
    expect(repositoryAround(repository.path("web/src"))).toEqual(expected);
    repository.git("switch", "-q", "--detach");
    expect(repositoryAround(root)?.branch).toBe(`detached at ${repository.git("rev-parse", "HEAD").slice(0, 7)}`);
  });

  it("has its other checkouts from either side, and the branch of the one where the call works", () => {
    const repository = shop();
    const { root } = repository;
    const [fix, inner] = [addWorktree(repository, "fix"), addWorktree(repository, "shop/inner")];
    expect(repositoryAround(root)).toMatchObject({ root, worktrees: [fix, inner], branch: "main" });
    expect(repositoryAround(root, join(inner, "web"))).toMatchObject({ root, branch: "shop/inner" });
    expect(repositoryAround(root, "/usr")).toMatchObject({ root, branch: "main" });
    const fromFix = { root: fix, worktrees: [root, inner], repo: "example.com/acme/shop", branch: "fix" };
    expect(repositoryAround(fix)).toEqual(fromFix);
  });

  it("has no checkout that only one side names", () => {
    const [repository, other] = [shop(), shop()];
    rmSync(addWorktree(repository, "gone"), { recursive: true });
    const [fix, taken] = [addWorktree(repository, "fix"), addWorktree(other, "taken")];
    repository.write({ ".git/worktrees/a/gitdir": `${taken}/.git\n`, ".git/worktrees/b/gitdir": `${other.root}/.git` });
    expect(repositoryAround(repository.root)?.worktrees).toEqual([fix]);

    const copy = join(other.around, "copy");
    mkdirSync(copy);
    for (const gitDir of [".git", ".git/worktrees/fix"]) {
      writeFileSync(join(copy, ".git"), `gitdir: ${repository.path(gitDir)}\n`);
      expect(repositoryAround(copy)).toMatchObject({ root: copy, worktrees: [] });
    }
  });

  it("does not take the folder around a bare one for a checkout", () => {
    const repository = shop();
    const fix = addWorktree(repository, "fix");
    repository.git("config", "core.bare", "true");
    expect(repositoryAround(fix)).toMatchObject({ root: fix, worktrees: [] });
  });

  it("is the submodule itself, inside one", () => {
    const repository = shop();
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repository.remote, "vendor");
    repository.git("-C", "vendor", "remote", "set-url", "origin", "https://example.com/acme/vendor");
    const root = repository.path("vendor");
    expect(repositoryAround(root)).toEqual({ root, worktrees: [], repo: "example.com/acme/vendor", branch: "main" });
  });

  it("is spelled through the links that the agent came by", () => {
    const repository = shop();
    const [whole, part] = [join(repository.around, "whole"), join(repository.around, "part")];
    symlinkSync(repository.root, whole);
    symlinkSync(repository.path("web"), part);
    expect(repositoryAround(join(whole, "web/src"))?.root).toBe(whole);
    expect(repositoryAround(join(part, "src"))).toMatchObject({ root: part, branch: "main" });
  });

  it("goes by both of its names where a link leads to it", () => {
    const { root, around } = shop();
    const link = join(around, "link");
    symlinkSync(root, link);
    expect(repositoryAround(link, join(root, "web"))).toMatchObject({ root: link, worktrees: [root] });
    expect(repositoryAround(root, join(link, "web"))).toMatchObject({ root, worktrees: [link] });
    expect(repositoryAround(root, around)?.worktrees).toEqual([]);
  });

  it("is none outside one, and never the home folder, what holds that, or the temporary folder", () => {
    const repository = shop();
    const fix = addWorktree(repository, "fix");
    for (const folder of [repository.around, repository.path("missing"), "web"])
      expect(repositoryAround(folder)).toBeUndefined();
    for (const [name, folder] of Object.entries({ HOME: repository.root, TMPDIR: repository.root }).concat([
      ["HOME", repository.path("web")],
    ])) {
      vi.stubEnv(name, folder);
      expect(repositoryAround(repository.path("web/src"))).toBeUndefined();
      expect(repositoryAround(fix)?.worktrees).toEqual([]);
      vi.unstubAllEnvs();
    }
  });

  it.each<[string, (file: string) => unknown]>([
    ["a pipe", (file) => execFileSync("mkfifo", [file])],
    ["a folder", (file) => mkdirSync(file)],
    ["huge", (file) => [writeFileSync(file, ""), truncateSync(file, 2 ** 32)]],
    ["noise", (file) => writeFileSync(file, "ref: refs/heads/a\0b\n")],
    ["a name too long", (file) => writeFileSync(file, `ref: refs/heads/${"a".repeat(300)}\n`)],
  ])("keeps its root, and gives nothing that the API would refuse, where git's files are %s", (_name, spoil) => {
    const repository = shop();
    addWorktree(repository, "fix");
    for (const name of ["HEAD", "config", "worktrees/fix/gitdir"]) {
      rmSync(repository.path(`.git/${name}`));
      spoil(repository.path(`.git/${name}`));
    }
    const run = describeRun({ startFolder: repository.root, subagent: "two\nlines" });
    expect(runContextSchema.parse(run)).toEqual({ root: repository.root, host: expect.any(String) });
  });
});

describe("a remote", () => {
  it.each([
    "https://Example.com/acme/shop.git/",
    "https://ann:quince@example.com:8443/acme/shop",
    "https://ann:qu/in@ce@example.com/acme/shop.git",
    "https://example.com/acme/shop.git?token=quince",
    "ssh://git@example.com:2222/acme/shop.git",
    "git@example.com:acme/shop.git",
    "example.com:/acme/shop",
  ])("%s is named by its host and path", (url) => expect(repoNameOf(url)).toBe("example.com/acme/shop"));

  it.each([
    "/srv/git/shop.git",
    "../shop",
    "C:/git/shop",
    "file:///srv/shop",
    "ext::connect --password quince",
    "https://example.com/shop?token=qu@in/ce",
  ])("%s has no name", (url) => expect(repoNameOf(url)).toBeUndefined());

  it("is origin, or else the first, however the settings were saved", () => {
    const others = '[submodule "a"]\r\nurl = a\r\n[remote "fork"]\r\n\t# url = old\r\n\turl=fork ; mine\r\n';
    expect(remoteIn(others)).toBe("fork");
    expect(remoteIn(`${others}[Remote "origin"]\n  pushurl = push\n  URL = "main"\n`)).toBe("main");
  });
});
