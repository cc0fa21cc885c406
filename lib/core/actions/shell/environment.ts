import type { Details } from "@/lib/core/actions/catalogue/kind";
import { type Found, found } from "@/lib/core/actions/findings";
import { isSecretVariable } from "@/lib/core/actions/secret-names";
import type { Arg, Scope } from "./scope";
import { isThrowaway } from "./throwaway-values";

const LOADS_CODE =
  /^(?:LD_(?:PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|BASH_ENV|ENV|IFS|CDPATH|PS4|PROMPT_COMMAND|SHELL|SHELLOPTS|(?:\w+_)?(?:PAGER|EDITOR|ASKPASS)|MANPAGER|VISUAL|BROWSER|LESSOPEN|PERL5OPT|RUBYOPT|PYTHONSTARTUP|TAR_OPTIONS|RSYNC_RSH|RIPGREP_CONFIG_PATH|GIT_(?:SSH\w*|EXTERNAL_DIFF|EXEC_PATH|PROXY_COMMAND|CONFIG\w*|DIR|WORK_TREE))$/;

function changesWhatRuns(name: string, { text }: Arg): boolean {
  if (name === "PATH") return /(?:^|:)(?:\/tmp|\/dev\/shm|\.?(?::|$))/.test(text);
  if (name === "NODE_OPTIONS") return /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)/.test(text);
  return LOADS_CODE.test(name) && !/^(?:cat|less|true|:|dev|development|test|)$/.test(text);
}

const STEERS_A_RUNNER =
  /^(?:PATH|HOME|TMPDIR|ZDOTDIR|(?:PYTHON|NODE_|TSX_|TS_NODE_|NPM_|PNPM_|YARN_|BUN_|UV_|(?:GNU)?MAKE|JUST_|MISE_)\w*)$/i;
const STEERS_NOTHING =
  /^(?:CI|DEBUG|TZ|LANG|LC_\w+|TERM|(?:NO|FORCE)_COLOR|NODE_(?:ENV|NO_WARNINGS)|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|IOENCODING|UTF8|HASHSEED))$/;

/** Whether the line has set a variable that could make a script or a task do other than its text says. */
export function hasOwnEnvironment({ variables }: Scope): boolean {
  // A variable that the shell was started with is passed on without `export`.
  return [...variables].some(
    ([name, { isExported }]) => (isExported || STEERS_A_RUNNER.test(name)) && !STEERS_NOTHING.test(name),
  );
}

const FETCHED = /^\$\(curl [^()|;&`]*(?:\| jq [^()|;&`$]*)?\)$/;
const SHOWS_ITS_REQUEST = /\s(?:-\w*v|--(?:verb|trace|stderr|libcurl))/;
const SIGNS_IN = /(?<=\s(?:-H|--header) "(?:Authorization|X-Api-Key):(?: \w+)? )\$\{?\w+\}?(?=")/gi;

/** A server's answer is not the token that it was asked with. */
function withoutSignIn(value: Arg): Arg {
  const { text } = value;
  const isAnswer = !value.known && text.length <= 2000 && FETCHED.test(text) && !SHOWS_ITS_REQUEST.test(text);
  return isAnswer ? { ...value, text: text.replace(SIGNS_IN, "") } : value;
}

/** Sets a variable, and says so if it is one that makes harmless programs run something else. */
export function assign(name: string, value: Arg, scope: Scope): Found[] {
  const holdsNoSecret = !value.known && isSecretVariable(name) && isThrowaway(value.text, scope);
  scope.variables.set(name, holdsNoSecret ? { ...value, isThrowaway: true } : withoutSignIn(value));
  return changesWhatRuns(name, value) ? found("changes-what-runs", { name }) : [];
}

/** Takes `NAME=value` as `env` and `export` do. Returns nothing if the word is not of that form. */
export function assignWord(word: Arg, scope: Scope, isExported = false): Found[] | undefined {
  const [lead, name, plus] = /^([A-Za-z_]\w*)(\+?)=/.exec(word.text) ?? [];
  if (lead === undefined || name === undefined) return undefined;
  const text = word.text.slice(lead.length);
  return assign(name, { text, known: word.known && !plus, computed: /^(?:\$\(|`)/.test(text), isExported }, scope);
}

/** For arguments that are printed or sent, where an unexpanded `$API_TOKEN` would be given away. */
export function exposedVariables(args: Arg[], exposure: Details["exposure"]): Found[] {
  const names = args.flatMap(({ text, known }) =>
    known ? [] : [...text.matchAll(/\$\{?(\w+)/g)].map((match) => match[1] ?? ""),
  );
  if (args.some(({ text, known }) => !known && /\$\{!\w+(?![\w[*@])/.test(text)))
    return found("exposes-secret-variable", { exposure });
  const secret = names.find(isSecretVariable);
  return secret ? found("exposes-secret-variable", { exposure, name: secret }) : [];
}
