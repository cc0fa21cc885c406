// Writing to a port, or ending what listens there, is routine only for a server that the run has started.
import { loopbackPortOf, mentionsAddress } from "@/lib/core/actions/addresses";
import { type Found, found } from "@/lib/core/actions/findings";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import type { Arg, Scope } from "@/lib/core/actions/shell/scope";

/** Sayso hears that a server was started, and not whether it got its port. These belong to databases and daemons. */
const PORTS_OF_SERVICES = new Set([
  2375, 2376, 2379, 3306, 4646, 5432, 5672, 5984, 6379, 6443, 8001, 8086, 8123, 8200, 8500, 9090, 9092, 9200, 9222,
  9229, 11434, 15672, 27017,
]);
const WRITES: ReadonlySet<string> = new Set(["sends-request", "requests-deletion", "address-names-change"]);
/** As `pkill` is given them. `node` or `python` alone would match far more. */
const NAMES_A_SERVER =
  /^(?:vite|uvicorn|next[ -](?:dev|server)|nest start|(?:nuxt|astro|storybook|wrangler) dev|ng serve|(?:manage\.py )?runserver|(?:mix )?phx\.server|rails server|artisan serve|flask run|http\.server|(?:p?npm|yarn|bun)(?: run)? dev)(?: [\w -]+)?$/;

export const USES_OWN_SERVER = found("uses-own-server");

export function isOwnPort(port: number | undefined, { history, host, prefix, site }: Scope): boolean {
  if (port === undefined || port < 1024 || PORTS_OF_SERVICES.has(port) || (host ?? prefix) !== undefined) return false;
  if (mentionsAddress(`localhost:${port}`, site.ownAddresses ?? [])) return false;
  const earlier = history.known.loopback.occupant((fact) => fact.port === port);
  const started = history.listeners.filter(
    ({ ports, is, lingers }) => (ports?.includes(port) ?? true) && (lingers || is !== "own"),
  );
  return earlier !== "tunnel" && (started.length > 0 ? started.every(({ is }) => is === "own") : earlier === "own");
}

/** `findings` are those of a request to this address. */
export function unlessToOwnServer(findings: Found[], url: string, scope: Scope): Found[] {
  if (!findings.some(({ code }) => WRITES.has(code)) || /proxy|tunnel|deploy|prod(?:uction)?\b/i.test(url))
    return findings;
  const goesThroughProxy = [...scope.variables.keys()].some((name) => /^(?:https?|all)_proxy$/i.test(name));
  return !goesThroughProxy && isOwnPort(loopbackPortOf(url), scope) ? USES_OWN_SERVER : findings;
}

/** The port of `lsof -ti:3000`, whose output is the processes that use it. */
export function portListedBy(command: string): string | undefined {
  const match = /^lsof (?:-t -i|-ti|-i) ?(?:tcp)?:(\d{1,5})(?: -t| -sTCP:LISTEN| 2>\/dev\/null)*$/i.exec(command);
  return match && command.includes(" -t") ? match[1] : undefined;
}

function isOwnProcess({ text, known, origin }: Arg, scope: Scope): boolean {
  if (known) return false;
  if (text === "$!") return scope.history.lingers;
  const isListed = origin?.kind === "processes" && !origin.ownFiles;
  const port = isListed ? origin.names[0] : portListedBy(/^\$\((.*)\)$/.exec(text)?.[1] ?? "");
  return port !== undefined && isOwnPort(Number(port), scope);
}

/** For `kill`, `pkill` and `fuser -k`. */
export function endsOwnServer({ program, rest, args, scope }: ProgramCall): boolean {
  const isPlain = args.every(
    ({ text }) => !text.startsWith("-") || /^-(?:[fk9]|15|(?:SIG)?(?:TERM|KILL|INT))$/.test(text),
  );
  if (rest.length === 0 || !isPlain || (scope.host ?? scope.prefix) !== undefined) return false;
  if (program === "kill") return rest.every((operand) => isOwnProcess(operand, scope));
  if (program === "fuser") return rest.every(({ text }) => /^\d+\/tcp$/.test(text) && isOwnPort(parseInt(text), scope));
  return (
    program === "pkill" &&
    rest.every(({ text, known }) => known && NAMES_A_SERVER.test(text)) &&
    scope.history.known.loopback.occupant(({ is }) => is === "own") === "own"
  );
}
