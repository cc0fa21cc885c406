// What a push would send, and where, as far as git knows without reaching the remote.
import type { FactAbout, Push } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import { maskSecrets } from "@/lib/core/secrets";
import { workspaceOver } from "./bounds";
import { git } from "./git";
import { realPathOf, type Surroundings } from "./places";

type Settings = Map<string, string>;

const PLAIN_NAME = /^(?!.*\.\.)\w[\w./@+-]{0,200}$/;
const BRANCH = /^refs\/heads\/(.+)\n?$/;

async function settingsOf(folder: string): Promise<Settings> {
  const entries = ((await git(folder, "config", "-z", "--list")) ?? "").split("\0");
  return new Map(entries.map((entry) => entry.split(/\n(.*)/s)).map(([key = "", value = "true"]) => [key, value]));
}

function sendsMore(settings: Settings, remote: string): boolean {
  const keys = ["push.followtags", "submodule.recurse", "push.recursesubmodules", `remote.${remote}.mirror`];
  const isOn = (key: string): boolean => !/^(?:false|no|off|0|check)$/i.test(settings.get(key) ?? "no");
  return keys.some(isOn) || settings.has(`remote.${remote}.push`);
}

/** Git takes `heads/main` for `main`, and so any such name is left alone. */
function branchNamed(destination: string): string | undefined {
  const name = BRANCH.exec(destination)?.[1] ?? destination;
  return /^(?:(?:refs|heads|tags|remotes)\/|HEAD$)/.test(name) ? undefined : name;
}

/** Where a branch goes when the command does not say. */
function usualDestination(branch: string, remote: string, isNamed: boolean, settings: Settings): string | undefined {
  const mode = settings.get("push.default") ?? "simple";
  if (!/^(?:upstream|tracking)$/.test(mode)) return isNamed || /^(?:simple|current)$/.test(mode) ? branch : undefined;
  const upstream = BRANCH.exec(settings.get(`branch.${branch}.merge`) ?? "")?.[1];
  if (upstream === undefined) return branch;
  return settings.get(`branch.${branch}.remote`) === remote ? upstream : undefined;
}

async function addressOf(folder: string, remote: string): Promise<string | undefined> {
  const [address, ...others] =
    (await git(folder, "remote", "get-url", "--push", "--all", remote))?.trim().split("\n") ?? [];
  if (!address || others.length > 0 || address.length > 400) return undefined;
  const bare = address.replace(/(:\/\/)[^/]*@/, "$1");
  // A password may hold a slash, and then there is no telling where it ends.
  return /:.*@/.test(bare) ? undefined : maskSecrets(bare.replace(/[?#].*/, ""));
}

async function commitsOf(
  folder: string,
  source: string,
  remote: string,
  branch: string,
): Promise<Omit<Push, "address" | "branch">> {
  const theirs = `refs/remotes/${remote}/${branch}`;
  const exists = (await git(folder, "rev-parse", "--verify", "--quiet", theirs)) !== undefined;
  const range = [source, "--not", exists ? theirs : `--remotes=${remote}`, "--"];
  const [listing, ahead, behind, head] = await Promise.all([
    git(folder, "rev-list", `--max-count=${LIMITS.pushCommits}`, "--format=%s%x00", "--encoding=UTF-8", ...range),
    git(folder, "rev-list", "--count", ...range),
    exists ? git(folder, "rev-list", "--count", theirs, "--not", source, "--") : "0",
    git(folder, "symbolic-ref", "--quiet", `refs/remotes/${remote}/HEAD`),
  ]);
  if (listing === undefined || ahead === undefined || behind === undefined) throw new Error("No such commits");
  const commits = Array.from(listing.matchAll(/commit (\w{12})\w+\n([^\0]*)\0/g), ([, id = "", subject = ""]) => ({
    id,
    subject: maskSecrets(subject.slice(0, 2000)).slice(0, 200).toWellFormed(),
  }));
  const defaultBranch = head?.trim().slice(`refs/remotes/${remote}/`.length, 255) || undefined;
  return { defaultBranch, commits, ahead: Number(ahead), behind: Number(behind) };
}

/** Undefined unless one branch would go to one branch at one address. */
export async function pushOf(need: FactAbout<"push">, surroundings: Surroundings): Promise<Push | undefined> {
  const folder = realPathOf(need.path);
  const [source = "HEAD", target, ...more] = need.refspec?.replace(/^\+/, "").split(":") ?? [];
  const isPlain = more.length === 0 && [source, target ?? source].every((name) => PLAIN_NAME.test(name));
  if (!isPlain || workspaceOver(folder, surroundings) === undefined) return undefined;
  const branchAt = async (name: string): Promise<string | undefined> =>
    BRANCH.exec((await git(folder, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", name)) ?? "")?.[1];
  const [settings, current, own] = await Promise.all([settingsOf(folder), branchAt("HEAD"), branchAt(source)]);
  const usualRemotes = [`branch.${current}.pushremote`, "remote.pushdefault", `branch.${current}.remote`];
  const remote = need.remote ?? usualRemotes.map((key) => settings.get(key)).find(Boolean) ?? "origin";
  if (own === undefined || !PLAIN_NAME.test(remote) || sendsMore(settings, remote)) return undefined;
  // `git push origin HEAD` goes to the branch's own name, whatever its upstream is.
  const usual = need.refspec && source === "HEAD" ? own : usualDestination(own, remote, !!need.refspec, settings);
  const branch = target === undefined ? usual : branchNamed(target);
  const address = await addressOf(folder, remote);
  if (branch === undefined || !PLAIN_NAME.test(branch) || address === undefined) return undefined;
  return { address, branch, ...(await commitsOf(folder, `refs/heads/${own}`, remote, branch)) };
}
