import {
  allOfKind,
  argumentsIn,
  inside,
  isWord,
  listed,
  plainString,
  runsIn,
  type Token,
} from "@/lib/core/actions/code/tokens";
import type { Names } from "./names";
import { Arguments } from "./statements";

const OWN_SETTING =
  /^(?:DATABASES|INSTALLED_APPS|SECRET_KEY|DEBUG|USE_\w+|TIME_ZONE|LANGUAGE_CODE|DEFAULT_AUTO_FIELD|ALLOWED_HOSTS)$/;
const IN_MEMORY =
  /^(?:\w+ (?:ENGINE django\.db\.backends\.sqlite3 NAME :memory:|NAME :memory: ENGINE django\.db\.backends\.sqlite3) )+$/;

function stringsOf(expression: Token[]): string | undefined {
  const strings = expression.map((token) =>
    token.kind === "name" ? undefined : token.items ? stringsOf(token.items) : token.pieces ? `${token.text} ` : "",
  );
  return strings.includes(undefined) ? undefined : strings.join("");
}

function isSelfContained({ named, positional }: Arguments): boolean {
  const databases = named.get("DATABASES");
  const apps = named.get("INSTALLED_APPS");
  const listedApps = apps?.length === 1 ? (inside(apps[0], "[") ?? inside(apps[0], "(")) : apps && undefined;
  return (
    positional.length === 0 &&
    [...named.keys()].every((name) => OWN_SETTING.test(name)) &&
    (databases === undefined || IN_MEMORY.test(stringsOf(databases) ?? "")) &&
    (apps === undefined || listedApps !== undefined) &&
    listed(listedApps ?? []).every((app) => /^(?:django\.[\w.]+|\w+)$/.test(plainString(app) ?? ""))
  );
}

/** Those that Django loads of the apps that are written out in its settings, other than its own and the script. */
export function modulesOfApps(tokens: Token[]): string[] {
  const lists = runsIn(tokens).flatMap((run) =>
    run.flatMap((token, index) => (isWord(token, "INSTALLED_APPS") ? (run[index + 2]?.items ?? []) : [])),
  );
  return listed(lists)
    .flatMap((app) => /^(?!__main__$)\w+$/.exec(plainString(app) ?? "") ?? [])
    .flatMap((app) => [app, `${app}.apps`, `${app}.models`, `${app}.admin`]);
}

/** Whether the script gives Django settings of its own, in which every database is in memory. */
export function hasOwnSettings(tokens: Token[], names: Names): boolean {
  const calls = runsIn(tokens).flatMap((run) =>
    run.flatMap(({ text }, index) =>
      text === "configure" && names.qualified([run[index - 2]?.text ?? ""]) === "django.conf.settings"
        ? [new Arguments(argumentsIn(run[index + 1]) ?? [])]
        : [],
    ),
  );
  const mentions = allOfKind("name", tokens).filter(({ text }) =>
    /^(?:DATABASES|databases|settings_dict|INSTALLED_APPS)$/.test(text),
  );
  // Once Django is set up, it has the project's settings.
  const first = tokens.find(({ kind, text }) => kind === "name" && /^(?:configure|setup)$/.test(text));
  const [call] = calls;
  return (
    calls.length === 1 &&
    call !== undefined &&
    first?.text === "configure" &&
    mentions.length === Number(call.named.has("DATABASES")) + Number(call.named.has("INSTALLED_APPS")) &&
    isSelfContained(call)
  );
}
