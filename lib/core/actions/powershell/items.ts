// PowerShell's paths lead to files, and also into the environment, the registry and other stores.
import type { Access } from "@/lib/core/actions/file-access";
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { type Scope } from "@/lib/core/actions/shell/scope";
import { isSecretInEnvironment, setEnvironment } from "@/lib/core/actions/windows/environment";
import { slashed } from "@/lib/core/actions/windows/files";
import { brief } from "@/lib/core/actions/phrases";
import { touch } from "@/lib/core/actions/shell/touch";
import type { Item, Value } from "./values";

const FILE_SYSTEM = /^(?:microsoft\.powershell\.core\/)?filesystem::/i;
const STORE = /^(?:microsoft\.powershell\.\w+\/)?([a-z]\w+)::?\/?/i;
const REGISTRY = /^(?:hk\w+|registry)$/;

export const SHOWS_ENVIRONMENT = found("prints-environment");

function plainPath(item: Item): Item {
  const text = slashed(item)
    .text.replace(FILE_SYSTEM, "")
    .replace(/^temp:\/?/i, "~/AppData/Local/Temp/");
  return { ...item, text };
}

/** The store that a path leads into, in lower case, unless that is the file system. */
export function storeOf(item: Item): string | undefined {
  return STORE.exec(plainPath(item).text)?.[1]?.toLowerCase();
}

/** As a path's last name, it stands for those of a folder's files that pass some test. */
export const MATCHING_FILES = "(matching files)";

export function standsForMany({ text }: Item): boolean {
  return /[*?]/.test(text) || text.includes(MATCHING_FILES);
}

export function filesAmong(paths: Value): Value {
  return paths.filter((path) => storeOf(path) === undefined).map(plainPath);
}

function touchStore(access: Access, store: string, path: Item, scope: Scope): Found[] {
  if (access === "use") return [];
  const name = plainPath(path).text.replace(STORE, "");
  const shown = brief(path.text);
  if (/^env(?:ironment)?$/.test(store)) {
    const isOne = path.known && /^[\w()]+$/.test(name);
    if (access === "read" && !isOne) return SHOWS_ENVIRONMENT;
    if (access === "read")
      return isSecretInEnvironment(name) ? found("exposes-secret-variable", { exposure: "Prints", name }) : [];
    if (isOne) return setEnvironment(name, { text: `$env:${name}`, known: false }, scope);
  }
  if (access === "read") {
    const mayHoldSecrets = store === "variable" || (REGISTRY.test(store) && /environment|winlogon/i.test(name));
    return mayHoldSecrets ? worded("reveals-secret", `Reads ${shown}, which may hold secrets.`) : [];
  }
  if (!REGISTRY.test(store)) return worded("runs-unfollowed-code", `Changes ${shown}, which is not a file.`);
  return access.startsWith("delete")
    ? worded("deletes-data", `Deletes ${shown} from the registry.`)
    : worded("changes-machine", `Changes ${shown} in the registry.`);
}

/** What it means to touch those of the paths that are not files. */
export function touchStores(access: Access, paths: Value, scope: Scope): Found[] {
  return paths.flatMap((path) => {
    const store = storeOf(path);
    return store === undefined ? [] : touchStore(access, store, path, scope);
  });
}

export function touchItems(access: Access, paths: Value, scope: Scope): Found[] {
  return [
    ...READS,
    ...touchStores(access, paths, scope),
    ...filesAmong(paths).flatMap((file) => touch(access, file, scope)),
  ];
}
