import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** So that nobody's own settings bear on a test. */
export const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** A real git repository on `main`, with its files committed and pushed to a bare one beside it. */
export class Repository {
  readonly around = realpathSync(mkdtempSync(join(tmpdir(), "sayso-repository-")));
  readonly root = join(this.around, "shop");
  readonly remote = join(this.around, "remote.git");

  constructor(files: Record<string, string>, links: Record<string, string> = {}) {
    this.write(files);
    for (const [name, target] of Object.entries(links)) symlinkSync(target, this.path(name));
    this.git("init", "-q", "-b", "main");
    this.git("init", "-q", "--bare", "-b", "main", this.remote);
    this.git("remote", "add", "origin", this.remote);
    this.commit("Start");
    this.git("push", "-q", "-u", "origin", "main");
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  git(...args: string[]): string {
    const env = { PATH: process.env.PATH, ...GIT_ENVIRONMENT } as unknown as NodeJS.ProcessEnv;
    return execFileSync("git", args, { cwd: this.root, env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(subject: string): void {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", subject);
  }

  remove(): void {
    rmSync(this.around, { recursive: true, force: true });
  }
}
