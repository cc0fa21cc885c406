// The one place that a push, a comment or a request goes to, where that is beyond doubt.
import { loopbackPortOf, mentionsAddress } from "@/lib/core/actions/addresses";
import type { Found } from "@/lib/core/actions/findings";
import type { Site } from "@/lib/core/actions/paths";
import { exposedVariables, hasOwnEnvironment } from "@/lib/core/actions/shell/environment";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import type { Reading } from "@/lib/core/actions/types";
import type { RunContext } from "@/lib/contract/run-context";
import { maskSecrets } from "@/lib/core/secrets";

/** In a key, the branch that is checked out, and the remote that it follows. */
export const CURRENT_BRANCH = "HEAD";
export const OWN_REMOTE = "-";
/** Stands where a port would. Only the server knows its own address, so the reading has to say that it was that. */
export const SAYSO_ITSELF = "sayso";

const PLAIN_PUSH_FLAG = /^(?:-[uqv]+|--(?:set-upstream|quiet|verbose|(?:no-)?progress|porcelain)|-C)$/;
const PLAIN_COMMENT_FLAG = /^(?:-[bmR]|--(?:body|message|repo))(?:=|$)/;
const PLAIN_API_FLAG = /^(?:-[fFXq]|--(?:field|raw-field|method|jq|silent))(?:=|$)/;
const COMMENTS_PATH = /^\/?repos\/([\w.-]+\/[\w.-]+)\/pulls\/(\d+)\/comments(?:\/\d+\/replies)?$/;
const FOLLOWS_REDIRECTS = /^(?:-[a-zA-Z]*L[a-zA-Z]*|--location\S*|--follow)$/;

function folderOf({ scope }: ProgramCall): string | undefined {
  const [folder, ...others] = scope.folders;
  return others.length === 0 && !hasOwnEnvironment(scope) ? (folder ?? undefined) : undefined;
}

/** A value, such as a comment's text, may start with a dash too. */
function hasOnlyFlags({ args, options }: ProgramCall, plain: RegExp): boolean {
  const values = new Set(options.allValues());
  return args.every((arg) => !arg.text.startsWith("-") || values.has(arg) || plain.test(arg.text));
}

/** Without the repository at hand, a name such as `v1.2` may as well be a tag's. */
function branchIn(refspec: string): string | undefined {
  const [source, target = source, ...more] = refspec.split(":").map((ref) => ref.replace(/^refs\/heads\//, ""));
  const isBranch =
    /^\w[\w./-]*$/.test(target ?? "") &&
    !/^(?:refs|tags|heads|remotes)\/|^v?\d+(?:\.|$)|\d\.\d+\.\d/i.test(target ?? "");
  return isBranch && more.length === 0 && (source === target || source === CURRENT_BRANCH) ? target : undefined;
}

function pushOf({ details }: Found, call: ProgramCall): string | undefined {
  const [verb, remote, refspec, ...more] = call.options.operands;
  const folder = folderOf(call);
  const isPlain = call.args.every(({ known }) => known) && hasOnlyFlags(call, PLAIN_PUSH_FLAG);
  if (verb?.text !== "push" || more.length > 0 || folder === undefined || !isPlain) return undefined;
  const branch = refspec ? branchIn(refspec.text) : CURRENT_BRANCH;
  // A client that can look is not second-guessed where it could not tell.
  if (call.scope.history.known.facts) {
    const { address, destination, mayBeDefault } = details;
    return branch && address && destination && !mayBeDefault ? `push ${destination} ${address}` : undefined;
  }
  const name = remote?.text ?? OWN_REMOTE;
  return branch === undefined || /\s/.test(name) ? undefined : `push ${branch} ${name} ${folder}`;
}

function commentOf(call: ProgramCall): string | undefined {
  const [noun, , number, ...more] = call.options.operands;
  const folder = folderOf(call);
  const repository = call.options.value("-R", "--repo");
  const isPlain = more.length === 0 && hasOnlyFlags(call, PLAIN_COMMENT_FLAG) && repository?.known !== false;
  if (!isPlain || folder === undefined || !/^(?:pr|mr)$/.test(noun?.text ?? "") || !number?.known) return undefined;
  if (call.options.values("-R", "--repo").length > 1) return undefined;
  const [, linked, at] = /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)$/.exec(number.text) ?? [];
  if (linked !== undefined) return `comments ${at} ${linked.toLowerCase()}`;
  const where = repository ? /^[\w.-]+(?:\/[\w.-]+)+$/.exec(repository.text)?.[0].toLowerCase() : folder;
  if (where === undefined || !/^\d+$/.test(number.text)) return undefined;
  return `comments ${number.text} ${repository && call.program !== "gh" ? `${call.program}:` : ""}${where}`;
}

function commentThroughApi(call: ProgramCall, method: string | undefined): string | undefined {
  const [, path, ...more] = call.options.operands;
  const [, repository, number] = (path?.known && COMMENTS_PATH.exec(path.text)) || [];
  const sendsFile = call.options.values("-F", "--field").some(({ text }) => /^[^=]*=@/.test(text));
  const isPlain =
    more.length === 0 && !sendsFile && hasOnlyFlags(call, PLAIN_API_FLAG) && !hasOwnEnvironment(call.scope);
  return repository && method === "POST" && isPlain ? `comments ${number} ${repository.toLowerCase()}` : undefined;
}

/** `host` is as a finding has it, such as `localhost:3000`. */
export function portOf(host: string | undefined, { ownAddresses = [] }: Site): string | undefined {
  const port = loopbackPortOf(host ?? "");
  if (host === undefined || port === undefined) return undefined;
  return mentionsAddress(host, ownAddresses) ? SAYSO_ITSELF : `port ${port}`;
}

function requestOf({ details }: Found, call: ProgramCall): string | undefined {
  const { host = "" } = details;
  const { args, scope, options } = call;
  const urls = [...options.operands, ...options.values("--url")].filter(({ text }) => text.includes(host));
  const isDirect =
    urls.length > 0 &&
    urls.every(({ text }) => loopbackPortOf(text) !== undefined) &&
    !args.some(({ text }) => FOLLOWS_REDIRECTS.test(text)) &&
    ![...scope.variables.keys()].some((name) => /proxy/i.test(name));
  return isDirect ? portOf(host, scope.site) : undefined;
}

export function destinationOf(finding: Found, call: ProgramCall): string | undefined {
  const { code, details } = finding;
  if (code === "pushes-branch") return call.program === "git" ? pushOf(finding, call) : undefined;
  if (code === "acts-on-page") return portOf(details.host, call.scope.site);
  if (code !== "posts-comment" && code !== "sends-request") return undefined;
  if (code === "sends-request" && call.program !== "gh") return requestOf(finding, call);
  if (exposedVariables(call.args, "Sends").length > 0) return undefined;
  return code === "posts-comment" ? commentOf(call) : commentThroughApi(call, details.method);
}

/** Keeps what the client said of its repository, where the key of a destination depends on that. */
export function withCheckout(reading: Reading, cwd: string | undefined, run: RunContext = {}): Reading {
  const { root = cwd, repo } = run;
  // Below its root there may be another repository, on a branch of its own.
  const branch = root === cwd ? run.branch : undefined;
  if ((repo ?? branch) === undefined || reading.fromModel) return reading;
  const goesToRemote = reading.parts.some(({ findings }) =>
    findings.some(({ place = "" }) => /^(?:push|comments) /.test(place)),
  );
  if (!goesToRemote) return reading;
  return { ...reading, checkout: { repo: repo && maskSecrets(repo), branch: branch && maskSecrets(branch) } };
}
