import { posix } from "node:path";
import { matchesGlob } from "./glob";
import { wordSet, wordsOf } from "./word-set";

/** Stands for the working directory of an agent that did not say where it is. */
export const UNNAMED_PROJECT = "/(somewhere)/(project)";

const DRIVE = /^[a-z]:[\\/]/i;
const HOME = /^(?:\/[a-z])?\/(?:(?:var\/)?home|users)\/[^/]+|^(?:\/var)?\/root(?=\/|$)/i;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\/.|\/appdata\/local\/temp\/./i;
/** Claude Code drafts each plan here, and the plan itself is then put to a person. */
const PLAN_DRAFT = /\/\.claude\/plans\/[^/]+\.md$/;
const SYSTEM =
  /^(?:\/private)?\/(?:etc|bin|sbin|lib\w*|boot|dev|proc|sys|run|system|library|applications|usr(?!\/(?:local\/)?src\/)|var\/(?:lib|log|spool|backups?|mail|db)|[a-z]\/(?:windows|program files[^/]*))(?:\/|$)/i;
const HOLDS_MANY = /^(?:\/[a-z])?\/?(?:home|users|var|opt|srv|mnt|media|volumes|data|private)?$/i;
const SINK = /^\/dev\/(?:null|zero|stdout|stderr|stdin|tty|fd\/\d+)$/;
const DISK = /^\/dev\/(?:[shv]d|xvd|nvme|mmcblk|r?disk|mapper|md|loop|dm-)/;

const BUILD_FOLDERS = wordSet(`
  node_modules dist build out target obj coverage htmlcov tmp temp _build _site __pycache__ bower_components
  .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .parcel-cache .cache .docusaurus .expo .nyc_output
  .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .venv venv .gradle .dart_tool .stack-work
  dist-newstyle .zig-cache zig-out .build deriveddata cmakefiles storybook-static test-results playwright-report`);
const BUILD_FILE =
  /(?:\.(?:py[co]|o|class|tsbuildinfo|egg-info|tmp|orig|rej|swp|aux)|^\.(?:ds_store|coverage|eslintcache)|^(?:a|coverage|nohup)\.out|^cmakecache\.txt)$/;

const SECRET_FOLDER =
  /\/(?:\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.password-store|\.config\/(?:gcloud|gh|op|rclone|doctl|sops)|\.?secrets|keychains|ssl\/private|etc\/wireguard)(?:\/|$)/;
const SECRET_FILE =
  /\/(?:\.env(?:\.[^/]*|rc)?|[^/]+\.env|\.dev\.vars|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.vault[-_](?:token|pass\w*)|\.s3cfg|\.boto|\.\w+_history|\.docker\/config\.json|\.codex\/auth\.json|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_\w+_key|[^/]+\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|keytab|tfstate)|\.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|txt|ini|xml|tfrc\.json)|\.?credentials|(?:service[-_]?account|client_secret)[^/]*\.json|etc\/g?shadow-?|proc\/[^/]+\/environ)$/;
const NOT_SECRET =
  /(?:\.(?:pub|example|sample|template|dist|defaults|md|[cm]?[jt]sx?|py|go|rs|rb|java)|\/(?:known_hosts|authorized_keys|\.ssh\/config|\.aws\/config|process\.env|[^/]*(?:cert|chain|public|pubkey|csr)[^/]*\.pem|ca\.pem))$/;
const COMMON_SECRETS = wordsOf(".env .env.local .env.production .netrc .npmrc .pgpass .ssh .aws id_rsa id_ed25519");

const HOOK_SETTINGS =
  /\/(?:\.claude\/(?:settings[^/]*|hooks)|\.claude\.json|\.codex\/(?:hooks[^/]*|config\.toml)|\.gemini\/(?:settings\.json|policies)|\.cursor\/(?:hooks[^/]*|mcp\.json)|\.(?:github|copilot)\/hooks|\.mcp\.json|claude-?code\/managed-settings[^/]*)(?:\/|$)|\/\.(?:claude|codex|gemini|cursor|copilot)(?:\/[^/]*\*[^/]*)?$/;

/** Where an action runs. All paths are absolute and use forward slashes. */
export interface Site {
  /** The folder in which ordinary writes are routine, if there is one. */
  project: string | null;
  home: string;
  /** Only there is a backslash a separator. */
  isWindows: boolean;
  protectedPaths: string[];
}

export type Zone = "sink" | "disk" | "temporary" | "build" | "project" | "whole-project" | "git" | "vital" | "outside";

function toPosix(path: string, isWindows: boolean): string {
  if (DRIVE.test(path)) return `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;
  return isWindows ? path.replaceAll("\\", "/") : path;
}

export function isAbsolute(path: string): boolean {
  return /^[/~]/.test(path) || DRIVE.test(path);
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** The same spelling for everyone's home, since the server's and the agent's may differ. */
function withTilde(path: string): string {
  return path.replace(HOME, "/~").toLowerCase();
}

export function canBeProject(folder: string): boolean {
  const isHomeOrItsSettings = /^\/~(?:$|\/(?:\.|library(?:\/|$))(?!.*\/worktrees\/.))/.test(withTilde(folder));
  return !isHomeOrItsSettings && !SYSTEM.test(folder) && !HOLDS_MANY.test(folder);
}

export function resolvePath(path: string, from: string, { home, isWindows }: Pick<Site, "home" | "isWindows">): string {
  const expanded = toPosix(path, isWindows).replace(/^~([\w.-]*)(?=\/|$)/, (_tilde, user: string) =>
    user ? `/home/${user}` : home,
  );
  return posix.resolve("/", from, expanded);
}

/** The site and the starting folder for a stated working directory. */
export function locate(cwd: string | undefined, protectedPaths: string[]): { site: Site; folder: string } {
  const anyone = { home: "/home/~", isWindows: DRIVE.test(cwd ?? "") };
  const folder = resolvePath(cwd?.trim() ?? "", UNNAMED_PROJECT, anyone);
  const site = {
    project: canBeProject(folder) ? folder : null,
    home: HOME.exec(folder)?.[0] ?? anyone.home,
    isWindows: anyone.isWindows,
    protectedPaths: protectedPaths.map((path) => withTilde(resolvePath(path, "/", anyone))),
  };
  return { site, folder };
}

function zoneInProject(relative: string): Zone {
  const names = relative.toLowerCase().split("/").filter(Boolean);
  if (names.every((name) => /^\.?\*+$/.test(name))) return "whole-project";
  if (names.includes(".git")) return "git";
  // `src/build` is as likely to be source as output.
  const output = names.findIndex((name) => BUILD_FOLDERS.has(name));
  const isOutput = output >= 0 && (/^[._]|_/.test(names[output] ?? "") || !names.slice(0, output).includes("src"));
  return isOutput || BUILD_FILE.test(names.at(-1) ?? "") ? "build" : "project";
}

export function zoneOf(path: string, { project }: Site): Zone {
  if (SINK.test(path)) return "sink";
  if (DISK.test(path)) return "disk";
  if (project !== null && isWithin(path, project)) return zoneInProject(path.slice(project.length));
  const folder = path.replace(/(?:\/\.?\*+)+$/, "");
  if (project !== null && isWithin(project, folder)) return "vital";
  if (TEMPORARY.test(folder) || PLAN_DRAFT.test(folder)) return "temporary";
  return /^(?:\/[^/]*)?$/.test(withTilde(folder)) ? "vital" : "outside";
}

function globReaches(name: string, candidates: string[]): boolean {
  if (!/[*?[]/.test(name)) return false;
  const glob = name.replace(/\?|\[[^\]]{0,20}\]/g, "*");
  return !glob.startsWith("*") && candidates.some((candidate) => matchesGlob(glob, candidate));
}

export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase();
  if (NOT_SECRET.test(lower)) return false;
  return SECRET_FILE.test(lower) || SECRET_FOLDER.test(lower) || globReaches(posix.basename(lower), COMMON_SECRETS);
}

export function isSaysoData(path: string, { protectedPaths }: Site): boolean {
  const spelled = withTilde(path);
  const hiddenNames = spelled.match(/(?<=\/)\.s[^/]*/g) ?? [];
  return (
    hiddenNames.some((name) => name === ".sayso" || globReaches(name, [".sayso"])) ||
    protectedPaths.some((folder) => isWithin(spelled, folder))
  );
}

export function holdsSaysoData(path: string, { protectedPaths }: Site): boolean {
  const spelled = withTilde(path);
  return protectedPaths.some((folder) => isWithin(folder, spelled));
}

export function isHookSettings(path: string): boolean {
  return HOOK_SETTINGS.test(path.toLowerCase());
}
