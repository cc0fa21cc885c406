// Which commands listen on this machine's ports, and as what.
import type { Listener } from "@/lib/contract/events/loopback";
import { changesNothing, hasEffect, isRoutine } from "@/lib/core/actions/effects";
import type { Found } from "@/lib/core/actions/findings";
import { textsOf } from "@/lib/core/actions/shell/behaviours";
import { namesOtherMachine } from "@/lib/core/actions/shell/production";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { wordSet, wordsOf } from "@/lib/core/actions/word-set";

/** Programs, the subcommands by which they serve, and the port that they then take. `-` is none, and `*` any. */
const SERVERS: [programs: string, subcommands: string, port: number][] = [
  ["vite vitepress react-router remix", "- dev serve vite:dev", 5173],
  ["vite vitepress", "preview", 4173],
  ["next nuxt nuxi nest react-scripts docusaurus", "dev start preview", 3000],
  ["astro", "dev preview", 4321],
  ["ng", "serve", 4200],
  ["storybook", "dev", 6006],
  ["wrangler", "dev", 8787],
  ["gatsby", "develop", 8000],
  ["serve", "*", 3000],
  ["http-server", "*", 8080],
  ["uvicorn gunicorn hypercorn http.server", "*", 8000],
  ["fastapi manage.py django-admin mkdocs artisan", "dev runserver serve", 8000],
  ["flask", "run", 5000],
  ["rails", "server s", 3000],
  ["mix jekyll", "phx.server serve", 4000],
  ["hugo", "server serve", 1313],
  ["gradle gradlew mvn mvnw", "bootRun spring-boot:run quarkusDev quarkus:dev", 8080],
];
const PORTS = new Map(
  SERVERS.flatMap(([programs, subcommands, port]) =>
    wordsOf(programs).flatMap((program) => wordsOf(subcommands).map((word) => [`${program} ${word}`, port])),
  ),
);
const SERVING_PROGRAMS = wordSet(SERVERS.map(([programs]) => programs).join(" "));
const TASK_RUNNERS = wordSet("npm pnpm yarn bun deno turbo nx make just task mise");
const SERVING_TASK =
  /^(?:dev|serve|preview|start:dev)(?:[:-](?:web|app|api|ui|server|client|frontend|backend|local))?$/;
/** A task does not say which server it starts. These are the web frameworks' own, and tunnels seldom take them. */
const PORTS_OF_A_TASK = [3000, 4173, 4200, 4321, 5173];

const PASSES_ON = /tunnel|proxy|forward|^--remote$/i;
const TUNNELS = wordSet(
  "socat cloudflared autossh sshuttle kubefwd telepresence chisel caddy nginx traefik mitmdump mitmweb",
);
const NAMES_BRANCHES = wordSet("git gh glab");
const PORT_FLAG = /^(?:-[pl]|--(?:port|listen|bind|publish|server\.port)|-b|-S)$/;
const MOST_PORTS = 20;

function portsIn(texts: string[]): number[] {
  const numbers = texts.flatMap(
    (text) => text.slice(0, 200).match(/(?<![\w.-])\d{2,5}(?![\w.])|(?<=^-[a-zA-Z]{0,4}[LD])\d{2,5}/g) ?? [],
  );
  return [...new Set(numbers.map(Number))];
}

/** Empty if it is told a port that cannot be seen, and undefined if it is told none. */
function namedPorts({ args, scope, program }: ProgramCall): number[] | undefined {
  const takesOperand = /^(?:manage\.py|django-admin|http\.server)$/.test(program);
  const given = args.filter(
    ({ text, known }, at) =>
      /^--(?:server\.)?port=/.test(text) ||
      ((takesOperand || PORT_FLAG.test(args[at - 1]?.text ?? "")) && (!known || /(?:^|:)\d+$/.test(text))),
  );
  const variable = scope.variables.get("PORT");
  const all = given.length === 0 && variable ? [variable] : given;
  return all.length > 0 ? portsIn(textsOf(all.filter(({ known }) => known))).slice(0, MOST_PORTS) : undefined;
}

/** Undefined if it is no development server. */
function usualPorts({ program, rest, options }: ProgramCall): number[] | undefined {
  if (program === "php") return options.has("-S") ? [] : undefined;
  if (TASK_RUNNERS.has(program)) {
    const [task] = textsOf(rest.slice(rest[0]?.text === "workspace" ? 2 : 0)).filter(
      (word) => !/^(?:run|task)$/.test(word),
    );
    return SERVING_TASK.test(task ?? "") ? PORTS_OF_A_TASK : undefined;
  }
  if (!SERVING_PROGRAMS.has(program)) return undefined;
  const port = PORTS.get(`${program} ${rest[0]?.text ?? "-"}`) ?? PORTS.get(`${program} *`);
  return port === undefined ? undefined : [port];
}

function opensTunnel({ program, args, rest, options }: ProgramCall, findings: Found[]): boolean {
  if (program === "ssh")
    return options.has("-L", "-D", "-N", "-f") || options.values("-o").some(({ text }) => PASSES_ON.test(text));
  if (NAMES_BRANCHES.has(program) && rest[0]?.text !== "codespace") return false;
  const isAsked = findings.some(({ effect }) => !isRoutine(effect));
  if (isAsked && (TUNNELS.has(program) || args.some(({ text }) => /^-[a-zA-Z]{0,4}L\d/.test(text)))) return true;
  if (isAsked && args.some(({ text }, at) => args[at - 1]?.text === "-L" && /^[\w.]+:[\w.-]+:\d+/.test(text)))
    return true;
  // The name of a file or a sentence may have such a word for any reason.
  const words = [program, ...textsOf(args).filter((text) => /^[\w:-]{1,60}$/.test(text) && !text.startsWith("-"))];
  return (
    (isAsked || (TASK_RUNNERS.has(program) && !args.some(({ text }) => text === "test"))) &&
    words.some((word) => PASSES_ON.test(word))
  );
}

function tunnelOn(ports: number[]): Listener {
  return ports.length > 0 && ports.length <= MOST_PORTS ? { is: "tunnel", ports } : { is: "tunnel" };
}

function listenerOf(call: ProgramCall, findings: Found[]): Listener | undefined {
  const { args, scope } = call;
  if (opensTunnel(call, findings)) return tunnelOn(args.every(({ known }) => known) ? portsIn(textsOf(args)) : []);
  const usual = usualPorts(call);
  const isContainer = /^(?:docker|podman)$/.test(call.program);
  if (!usual && !isContainer && !hasEffect(findings, "unknown")) return undefined;
  const ports = namedPorts(call) ?? usual ?? [];
  const settings = usual ? [...textsOf(args), ...scope.variables.keys()] : [];
  if (hasEffect(findings, "production") || settings.some((text) => PASSES_ON.test(text)))
    return usual && tunnelOn(ports);
  if (ports.length === 0) return undefined;
  const isOwn =
    usual &&
    scope.prefix === undefined &&
    findings.every(({ effect }) => isRoutine(effect)) &&
    !namesOtherMachine(call);
  return { is: isOwn ? "own" : "other", ports };
}

export function noteListener(call: ProgramCall, findings: Found[]): void {
  const { history, host } = call.scope;
  if (host !== undefined || findings.every(changesNothing)) return;
  const listener = listenerOf(call, findings);
  if (listener) history.listeners.push(history.lingers ? { ...listener, lingers: true } : listener);
}
