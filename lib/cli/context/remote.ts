const SECTION = /^\s*\[\s*(?:remote\s+"([^"]*)")?/i;
const URL_SETTING = /^\s*url\s*=\s*(?:"([^"]*)"|([^\s;#]*))/i;
const WITH_SCHEME = /^(?:https?|git|ssh|git\+ssh|ssh\+git):\/\/(.*)/i;

/** The address of `origin` in a repository's settings, or else that of its first remote. */
export function remoteIn(config: string): string | undefined {
  let remote: string | undefined;
  let first: string | undefined;
  for (const line of config.split("\n")) {
    const section = SECTION.exec(line);
    if (section) remote = section[1];
    const setting = remote === undefined ? null : URL_SETTING.exec(line);
    const url = setting?.[1] ?? setting?.[2];
    if (url && remote === "origin") return url;
    first ||= url;
  }
  return first;
}

/** `host/owner/name`, the same however it is reached. Undefined for a folder, and wherever a credential might remain. */
export function repoNameOf(url: string): string | undefined {
  const afterScheme = WITH_SCHEME.exec(url)?.[1];
  const address = afterScheme ?? url;
  // A password may hold any character, so all before the last `@` goes. In a query, that could be inside a token.
  const at = address.lastIndexOf("@");
  if (/[?#]/.test(address.slice(0, at + 1))) return undefined;
  const hostAndPath = afterScheme === undefined ? /^([\w.-]{2,}):(?!\/\/)([^?#]*)$/ : /^([\w.-]+)(?::\d*)?\/([^?#]*)/;
  const [, host, path = ""] = hostAndPath.exec(address.slice(at + 1)) ?? [];
  const name = path
    .split("/")
    .filter(Boolean)
    .join("/")
    .replace(/\.git$/, "");
  return host && /^[\w.~%+/-]+$/.test(name) ? `${host.toLowerCase()}/${name}` : undefined;
}
