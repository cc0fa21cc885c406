// What a file is, going by its name.
import { posix } from "node:path";
import { matchesGlob } from "./glob";
import { wordSet, wordsOf } from "./word-set";

const BUILD_FOLDERS = wordSet(`
  node_modules dist build out target obj coverage htmlcov tmp temp _build _site __pycache__ bower_components
  .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .parcel-cache .cache .docusaurus .expo .nyc_output
  .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .venv venv .gradle .dart_tool .stack-work
  dist-newstyle .zig-cache zig-out .build deriveddata cmakefiles storybook-static test-results playwright-report
  .playwright-mcp .swc .elixir_ls .kotlin .phpunit.cache cmake-build-debug cmake-build-release`);
/** Claude Code on Windows leaves a `tmpclaude-` file behind with each command. */
const BUILD_FILE =
  /(?:\.(?:py[co]|o|class|tsbuildinfo|egg-info|tmp|orig|rej|swp|aux)|^\.(?:ds_store|coverage|eslintcache)|^(?:a|cover(?:age)?|nohup)\.out|^coverage\.(?:xml|txt)|^lcov\.info|\.(?:[cm]?[jt]sx?|py|go|rs|rb|exs?|java|kt|swift|cs|c|cpp|h)\.bak|^cmakecache\.txt|^tmpclaude-(?:\*|(?:\*|[\da-f]{4})-cwd))$/;

/** `names` are regular expressions with spaces between them. */
function anyOf(names: string): string {
  return `(?:${wordsOf(names).join("|")})`;
}

function endingIn(names: string, before = "/"): RegExp {
  return new RegExp(`${before}${anyOf(names)}$`);
}

const IN_A_HOME = String.raw`^(?:(?:/[a-z])?/(?:(?:var/)?home|users)/[^/]+|(?:/var)?/root)/`;

const SECRET_FOLDER =
  /\/(?:\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.password-store|\.config\/(?:gcloud|gh|op|rclone|doctl|sops)|roaming\/(?:gcloud|gnupg|rclone)|microsoft\/(?:credentials|protect|usersecrets)|\.?secrets|keychains|ssl\/private|etc\/wireguard)(?:\/|$)/;
const SECRET_FILE = endingIn(String.raw`
  \.env(?:[._-][^/]*|rc(?:\.\w+)?)? [^/]+\.env \.?env\.(?:local|test|dev|development|staging|prod|production) \.dev\.vars(?:\.\w+)?
  \.flaskenv [._]netrc \.npmrc \.pypirc \.pgpass \.pg_service\.conf \.my(?:login)?\.cnf \.htpasswd \.git-credentials
  \.?vault[-_](?:token|pass\w*)(?:\.txt)? \.s3cfg \.boto \.\w+_history \.docker/config\.json kubeconfig(?:\.ya?ml)? \.terraformrc \.sentryclirc
  \.databrickscfg \.m2/settings\.xml \.gradle/gradle\.properties wp-config\.php local\.settings\.json key(?:store)?\.properties
  id_(?:rsa|dsa|ecdsa|ed25519)[^/]* ssh_host_\w+_key [^/]+\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|keytab)
  [^/]+\.tfstate(?:\.\d+)? [^/]+\.(?:tf|pkr)vars(?:\.json|\.hcl)? \.?credentials
  \.?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|txt|ini|xml|properties)
  (?:service[-_]?account|client_secret|[^/]*firebase-adminsdk)[^/]*\.json
  (?:\.codex|opencode|\.?composer|\.pi/agent)/auth\.json oauth_creds\.json mcp-oauth-tokens[^/]* github-copilot/(?:hosts|apps)\.json
  huggingface/token \.fly/config\.yml \.wrangler/config/[^/]+ \.config/(?:hub|glab-cli/config\.yml|stripe/config\.toml)
  \.(?:[\w-]+[-_])?(?:token|secret|password|key) \.?(?:secret|api|private)[-_]?key(?:\.txt)? (?:[\w-]+[-_])?(?:token|password)\.txt
  token\.(?:json|pickle) appsettings\.(?:production|secrets)\.json \.pulumi/stacks/.+
  (?:gcp|gcloud|google|sa|service|api|private|secret)[-_]?keys?\.json (?:id|deploy|ssh)_(?:key|deploy) [^/]+\.env\.json \.renviron
  \.auth/[^/]+\.json (?:group|host)_vars/(?:.+/)?vault(?:\.ya?ml)? [^/]*(?:credentials|accesskeys)\.csv [^/]+\.ovpn \.msmtprc
  \.\w+[-_]secrets secrets?\.(?:fish|zsh) [\w-]+[-_]service[-_]?account(?:[-_]?key)?\.json
  consolehost_history\.txt pgpass\.conf github\x20cli/hosts\.yml roaming/nuget/nuget\.config [^/]+\.(?:publishsettings|pubxml\.user)
  (?:auto)?unattend\.xml login\x20data system32/config/(?:sam|security|system) appsettings\.local\.json
  etc/g?shadow-? proc/[^/]+/environ
  \$\{?(?:\w*_)?(?:credentials|kubeconfig|(?:secrets?|token|key|password|env)_(?:file|path)|(?:ssh|private)_key)\}?`);
/** Mostly harmless, but tokens are often kept in them: the settings of coding agents, and shells' start-up files. */
const SETTINGS_WITH_TOKENS = endingIn(String.raw`
  \.claude\.json \.claude/settings\.local\.json \.?mcp(?:[-_](?:config|settings))?\.json cline_mcp_settings\.json
  claude_desktop_config\.json (?:microsoft\.\w+_|powershell/)profile\.ps1 \.aider\.conf\.yml`);
/** Each keeps its sign-in among its settings, in a folder of its own name. */
const SIGNED_IN_TOOLS = `netlify railway ngrok2? oci kaggle snowsql snowflake heroku supabase doppler infisical circleci jfrog
  argocd hcloud scw linode-cli turso planetscale neonctl cloudflared wandb twilio-cli sentry expo`;
const SETTINGS_WITH_TOKENS_IN_A_HOME = endingIn(
  String.raw`
  \.(?:claude|gemini|qwen|cursor|copilot|codex|continue|factory)(?:/(?:(?:settings|config|cli-config)[^/]*|\*(?:\.(?:json|toml))?))?
  (?:\.config|library/application\ssupport|appdata/roaming)/(?:code|cursor|windsurf)/user/settings\.json \.(?:config/)?pip/pip\.conf
  \.config/(?:opencode/(?:opencode|config)\.jsonc?|(?:zed|amp)/settings\.json|goose/config\.yaml|fish/(?:config\.fish|fish_variables))
  \.(?:bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|zlogin)(?:\.local)? \.yarnrc\.yml \.bundle/config
  \.[^/]+/(?:.+/)?(?:auth|tokens?|profiles|connections)\.(?:json|ya?ml|toml) \.config(?:/configstore/[^/]+)? \.exports \.bunfig\.toml (?:\.|\.config/)(?:crush|openclaw|kilocode)/[^/]+\.json \.nuget/.*nuget\.config
  (?:\.|\.config/|library/(?:application\ssupport|preferences)/)${anyOf(SIGNED_IN_TOOLS)}/[^/]+`,
  IN_A_HOME,
);
const NOT_SECRET =
  /(?:\.(?:pub|example|sample|template|tpl|dist|defaults|md|[cm]?[jt]sx?|py|go|rs|rb|java)|[._-](?:example|sample|template)(?:\.\w+)?|\/(?:(?:example|sample|template)\.\w+|known_hosts|authorized_keys|\.ssh\/config|\.aws\/config|process\.env|(?:locales?|i18n|translations)\/.+\.json|(?:design|theme|styles)\/token\.json|[^/]*(?:cert|chain|public|pubkey|csr)[^/]*\.pem|ca\.pem))$/;
/** These hold a token now and then, and are kept in git as a rule. */
const USUALLY_COMMITTED = endingIn(String.raw`\.npmrc \.envrc (?:src|lib|app|pkg|internal|packages)/(?:.+/)?secrets`);
const TEST_DATA = /\/(?:_*fixtures?_*|test-?data|_*mocks?_*)\//;
const BACKUP = /(?:[._-](?:bak|backup|old|orig|save|copy)(?:[._-]?\d[\d_-]*)?|~)$/;
const NAMED_AS_SPARE =
  /(?<![a-z])(?:bak|backups?|copy|old|snapshots?|tests?|tmp|temp|scratch)(?![a-z])|[-_.](?:0|20\d{6}[\d_-]*)\.\w+$/;
const DATABASE = endingIn(
  String.raw`[^/]+\.(?:db3?|sqlite3?|duckdb|rdb|aof|mdb|accdb|realm|ldb|mdf|tfstate)(?:-wal)? \.?(?:pg|postgres|mysql|mongo|db)[-_]?data(?:/.*)?`,
);
const LOCAL_SETTINGS = endingIn(String.raw`
  local\.properties (?<!/src/)config/local\.\w+ instance/config\.py google-services\.json googleservice-info\.plist local_settings\.py [^/]+\.local\.(?:json|ya?ml|toml|php|ini) [^/]+\.ya?ml\.enc`);
/** Where settings and data are kept, and so what a project is likely to ignore for the secrets in it. */
const COULD_HOLD_SECRETS =
  /(?<![a-z])(?:env|secrets?|cred(?:ential)?s|passwords?|token|cookies?|private|certs?|keys?|config|conf|settings|local|deploy|infra|terraform)(?![a-z])[^/]*$|\.(?:json|ya?ml|toml|ini|cfg|properties|xml|sql|dump|har|plist|mobileprovision)(?:\.(?:gz|zip|xz|zst))?$|\/\.(?:claude|codex|gemini|cursor|vercel|netlify|wrangler|firebase|docker)$|\/\*+$/;
const HOLDS_NO_SECRETS =
  /(?:\.(?:example|sample|template|dist|md|pub|lock|css|svg|png)|-lock\.\w+|\/(?:\.gitkeep|\.github\/workflows\/[^/]+|\.husky\/[^/]+|\.vscode\/(?:settings|extensions|tasks|launch)\.json|(?:package|tsconfig)\.json))$/;
const COMMON_SECRETS = wordsOf(".env .env.local .env.production .netrc .npmrc .pgpass .ssh .aws id_rsa id_ed25519");

const HOOK_SETTINGS =
  /\/(?:\.claude\/(?:settings[^/]*|hooks)|\.claude\.json|\.codex\/(?:hooks[^/]*|config\.toml|rules)|\.gemini\/(?:settings\.json|policies|trustedfolders\.json)|\.cursor\/(?:hooks[^/]*|mcp\.json)|\.(?:github|copilot)\/hooks|(?:\.github\/|\.)copilot\/(?:settings[^/]*|config\.json)|\.mcp\.json|claude-?code\/managed-settings[^/]*)(?:\/|$)|\/\.(?:claude|codex|gemini|cursor|copilot)(?:\/[^/]*\*[^/]*)?$/;

/** `names` are the folders and the file of a path inside the project, in lower case. */
export function isBuildOutput(names: string[]): boolean {
  // `src/build` is as likely to be source as output.
  const output = names.findIndex((name) => BUILD_FOLDERS.has(name));
  const isOutput = output >= 0 && (/^[._]|_/.test(names[output] ?? "") || !names.slice(0, output).includes("src"));
  return isOutput || BUILD_FILE.test(names.at(-1) ?? "");
}

export function globReaches(name: string, candidates: string[]): boolean {
  if (!/[*?[]/.test(name)) return false;
  // A bracket stands for one character, as in `pip install .[dev]`.
  if (/^\.\[[\w,-]+\]$/.test(name)) return false;
  const glob = name.replace(/\?|\[[^\]]{0,20}\]/g, "*");
  return !glob.startsWith("*") && candidates.some((candidate) => matchesGlob(glob, candidate));
}

/** A backup is what its original is, and `*.env*` is at least `*.env`. */
function plainName(path: string): string {
  return path
    .toLowerCase()
    .replace(/(?<=\w)\.?\*$/, "")
    .replace(BACKUP, "");
}

export function isSecretFile(path: string): boolean {
  const name = plainName(path);
  if (NOT_SECRET.test(name)) return false;
  return (
    SECRET_FILE.test(name) ||
    SECRET_FOLDER.test(name) ||
    globReaches(posix.basename(path.toLowerCase()), COMMON_SECRETS)
  );
}

export function isSettingsWithTokens(path: string): boolean {
  const name = plainName(path);
  return SETTINGS_WITH_TOKENS.test(name) || SETTINGS_WITH_TOKENS_IN_A_HOME.test(name);
}

// The rest take a path from the project's folder on, with a slash in front.

/** A secret that has no place in git. */
export function isPrivateFile(path: string): boolean {
  const lower = path.toLowerCase();
  return isSecretFile(path) && !USUALLY_COMMITTED.test(lower) && !TEST_DATA.test(lower);
}

/** A program's own store, which no editor can change safely. */
export function isDatabase(path: string): boolean {
  const lower = path.toLowerCase();
  return DATABASE.test(lower) && !NAMED_AS_SPARE.test(lower) && !TEST_DATA.test(lower);
}

/** Projects keep these out of git, so whatever replaces one replaces its only copy. */
export function hasNoOtherCopy(path: string): boolean {
  const lower = path.toLowerCase();
  if (BACKUP.test(lower)) return false;
  return isPrivateFile(path) || isDatabase(path) || LOCAL_SETTINGS.test(lower) || lower.endsWith("/.envrc");
}

/** Of a file or folder that git was told to ignore: whether secrets could be the reason. */
export function mayBeIgnoredForSecrets(path: string): boolean {
  const lower = path.toLowerCase();
  if (HOLDS_NO_SECRETS.test(lower) || TEST_DATA.test(lower)) return false;
  if (path === "" || isSecretFile(path) || isSettingsWithTokens(path) || isDatabase(path)) return true;
  // A folder is added with every ignored file in it.
  const isFolder =
    /\/[a-z\d_-]+$/.test(path) && !/\/(?:src|docs?|assets|images|img|fonts|vendor|bin)(?:\/|$)/.test(lower);
  return (isFolder || COULD_HOLD_SECRETS.test(lower)) && !isBuildOutput(lower.split("/"));
}

/** Each line is a name, `=` and a value, so that cutting lines off at the `=` hides every value. */
export function listsVariables(path: string): boolean {
  return /(?:^|[/.])env(?:rc|[._-](?!json)[^/]*)?$|\.dev\.vars$|\.tfvars$/i.test(path);
}

export function isHookSettings(path: string): boolean {
  return HOOK_SETTINGS.test(path.toLowerCase());
}
