// A repository's settings can name programs for git to run. The commands used here read only objects, refs and settings:
// `status` and `diff` would start its filters and its file monitor.
import { execFile } from "node:child_process";
import { MIB } from "@/lib/contract/limits";

const LONGEST_RUN_MS = 3000;
const QUIET = {
  // A partial clone would fetch what it lacks, with whatever program its remote names.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_NO_LAZY_FETCH: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
};

/** Undefined if git says no, or is not installed. It throws if git had to be ended. */
export function git(folder: string, ...args: string[]): Promise<string | undefined> {
  const options = {
    // A relative folder on the PATH must not find a `git` of the repository's.
    cwd: "/",
    env: { ...process.env, ...QUIET },
    timeout: LONGEST_RUN_MS,
    killSignal: "SIGKILL",
    maxBuffer: 4 * MIB,
  } as const;
  return new Promise((resolve, reject) => {
    const all = ["--no-pager", "-C", folder, "-c", "core.fsmonitor=false", ...args];
    const child = execFile("git", all, options, (error, output) => {
      if (error && typeof error.code !== "number" && error.code !== "ENOENT") reject(error);
      else resolve(error ? undefined : output);
    });
    child.stdin?.end();
  });
}
