// Commands that a flag or a variable points at a live system.
import { type Found, found, worded } from "@/lib/core/actions/findings";
import { namesProduction } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";
import { brief } from "@/lib/core/actions/phrases";
import type { ProgramCall } from "./program-call";
import { textsOf } from "./behaviours";

const TESTS = wordSet(`
  test tests spec specs e2e integration unittest runtests pytest nosetests nose behave tox nox jest vitest mocha ava tap
  jasmine karma playwright cypress rspec cucumber phpunit pest behat gotestsum ginkgo nextest ctest bats coverage verify
  paratest coveralls eunit mutmut mutants`);
const RUNS_TESTS_TOO =
  /^(?:p?npm t|(?:make|just|task|mise|mix|p?npm|yarn|bun) (?:check|ci|precommit|qa|smoke)|mvnw? (?:install|package)|gradlew? (?:build|check))$/;
const ONLY_HANDLES_FILES = wordSet("eslint prettier biome tsc ruff black gofmt rubocop");
const DRIVES_A_SITE = wordSet("e2e smoke playwright cypress");
const SERVES = wordSet("dev serve server runserver uvicorn start watch bench benchmark");
/** Flags and variables that choose where a program connects, unlike those that choose which tests run. */
const CHOOSES_TARGET =
  /env|settings|profile|conf|ur[li]|dsn|host|server|endpoint|database|db|conn|stage|target|mode|context|service|project|bucket|cluster|namespace|key|token|^(?:--ds|-[ecP])$/i;
const CHOOSES_DATABASE =
  /database|(?<![a-z])db(?![a-z])|postgres|^pghost|mysql|mongo|redis|supabase|elastic|opensearch|clickhouse|cassandra|neo4j|^-*dsn$|datasource|connection_?string/i;
const NEARBY_HOST = /^(?:[\w-]*|127\.[\d.]+|0\.0\.0\.0|\.|.*\.(?:localhost|local|test|docker\.internal)|.*[$[].*)$/;

interface Setting {
  name: string;
  value: string;
}

function settingsOf({ args, scope, run }: ProgramCall): Setting[] {
  const variables = [...scope.variables].map(([name, { text }]) => ({ name, value: text }));
  const given = textsOf(args).flatMap((text, index) => {
    const [, name, value] = /^(-P(?=\w+$)|[\w.-]+(?==))=?(.*)$/.exec(text.replace(/^--[\w-]+=(?=\w+=)/, "")) ?? [];
    const flag = args[index - 1]?.text ?? "";
    if (name !== undefined && value !== undefined) return [{ name, value }];
    return /^-[\w-]+$/.test(flag) && !text.startsWith("-") ? [{ name: flag, value: text }] : [];
  });
  const settings = [...variables, ...given].filter(({ name }) => CHOOSES_TARGET.test(name) && name !== "--project");
  run.spend(settings.reduce((total, { value }) => total + value.length, 0));
  return settings;
}

function isLive({ value }: Setting): boolean {
  return namesProduction(value) || /^\$\{?(?:\w+_)?LIVE_|^live$|[/.@]live[.-]|\.live$/.test(value);
}

/** The other machine that a setting names, unless that is named as one for tests. */
function sharedHostIn({ name, value }: Setting): string | undefined {
  if (/(?<![a-z])(?:test(?:s|ing)?|ci)(?![a-z])/i.test(value)) return undefined;
  if (/^\$\{?(?:\w+_)?(?:STAGING|REMOTE|ATLAS|NEON|RDS|HEROKU)(?![A-Z])/.test(value)) return value;
  const host = /host$/i.test(name)
    ? value
    : /(?::\/\/(?:[^/]*@)?|\b(?:server|host|data source)=(?:tcp:)?)([^/:?;, ]*)/i.exec(value)?.[1];
  return host === undefined || host.startsWith("/") || NEARBY_HOST.test(host) ? undefined : host;
}

/** Whether a flag or a variable points at another machine, or at an environment that is not the developer's own. */
export function namesOtherMachine(call: ProgramCall): boolean {
  return settingsOf(call).some(
    (setting) => /stag(?:e|ing)|prod|remote|^\$/i.test(setting.value) || sharedHostIn(setting) !== undefined,
  );
}

/** An address on this machine, of a database that is named as one for tests. */
export function isTestDatabase(url: string): boolean {
  const name = /^\w+:\/\/(?:[\w:.%-]*@)?(?:localhost|127\.0\.0\.1)(?::\d+)?\/([\w-]+)(?:\?sslmode=\w+)?$/.exec(
    url,
  )?.[1];
  return name !== undefined && splitName(name).includes("test") && !namesProduction(name);
}

/** Whether no flag or variable points at a live system, or at a database other than the tests' own. */
export function choosesOnlyTestData(call: ProgramCall): boolean {
  return settingsOf(call).every(
    (setting) =>
      !isLive(setting) &&
      (isTestDatabase(setting.value) ||
        !(CHOOSES_DATABASE.test(setting.name) || /ur[li]|host|conn|service/i.test(setting.name))),
  );
}

/** Rails and Laravel choose the database by the environment, so tests in the developer's own one use the developer's data. */
function namesOwnDatabase({ name, value }: Setting, words: string[]): boolean {
  if (name === "RAILS_ENV") return value === "development";
  if (/^(?:APP_ENV|--env)$/.test(name)) return value === "local" && words.includes("artisan");
  return /^TEST_|_TEST\b/.test(name) && /^\$\{?(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?)_UR[LI]\}?$/.test(value);
}

/** The words that say what is run: the program, and its first operands that are no file or setting. */
function wordsOfTask({ program, rest, options }: ProgramCall): string[] {
  const tasks = textsOf(rest).filter(
    (text) =>
      /^[\w:-]{1,60}$/.test(text) ||
      /(?:^|\/)(?:(?:run_?)?tests?|test_\w+|[\w-]+[._](?:test|spec))\.\w+$/.test(text.slice(-100)),
  );
  const hasTests =
    options.has("--test") ||
    (!(program === "npm" && tasks[0] === "ci") &&
      tasks.some((task) => RUNS_TESTS_TOO.test(`${program} ${task}`)) &&
      !options.has("-DskipTests", "-x"));
  return [program, ...tasks.slice(0, 6), hasTests ? "test" : ""].flatMap(splitName);
}

/** Tests empty and fill whatever database they are given. A build only writes its address down. */
export function readAim(own: Found[], call: ProgramCall): Found[] {
  const words = wordsOfTask(call);
  if (ONLY_HANDLES_FILES.has(call.program)) return [];
  if (words.some((word) => /^(?:build|install|add|compile|lint|generate)$/.test(word)) && !words.includes("test"))
    return [];
  const isTest = words.some((word) => TESTS.has(word));
  const isUnknown = own.some(({ effect }) => effect === "unknown");
  if (!isTest && !isUnknown && !words.some((word) => SERVES.has(word))) return [];
  // Outside tests, these pick an optimised build.
  const settings = settingsOf(call).filter(
    ({ name }) => isTest || !/^(?:NODE_ENV|--mode|--configuration|-c)$/.test(name),
  );
  const what = isTest ? "tests" : call.program;
  const live = settings.find(isLive);
  const setting = live?.name.startsWith("-") ? `the option ${live.name}` : live?.name;
  if (setting)
    return worded("aimed-at-production", `Runs ${what} against production, which ${brief(setting)} points to.`);
  if (!isTest) return [];
  const task = call.rest.find(({ text }) => /^(?:test|e2e)[\w:-]{0,40}[:-]prod(?:uction)?$/.test(text));
  if (task)
    return worded("aimed-at-production", `Runs ${task.text}, whose name says that it tests against production.`);
  if (settings.some((setting) => namesOwnDatabase(setting, words))) return found("tests-on-own-data");
  const hostFor = (names: RegExp): string | undefined =>
    settings
      .filter(({ name }) => names.test(name))
      .map(sharedHostIn)
      .find(Boolean);
  const database = hostFor(CHOOSES_DATABASE);
  if (database)
    return worded(
      "tests-on-shared-data",
      `Runs tests against the database on ${brief(database)}, and they may empty it.`,
    );
  const site = words.some((word) => DRIVES_A_SITE.has(word)) && hostFor(/base[-_]?url|^--url$/i);
  return site ? worded("tests-on-shared-data", `Runs tests against ${brief(site)}, and they may change its data.`) : [];
}

/** A change that names production anywhere, in a flag or a variable, is taken to be a change to production. */
export function markProduction(findings: Found[], { args, scope, run }: ProgramCall): Found[] {
  const change = findings.find(({ effect }) => effect === "external" || effect === "destructive");
  if (!change) return findings;
  const texts = [...textsOf(args), ...textsOf([...scope.variables.values()]), scope.host ?? ""];
  const names = texts.filter((text) => !text.includes(" "));
  run.spend(names.reduce((total, text) => total + text.length, 0));
  return names.some(namesProduction) ? [...findings, { ...change, effect: "production" }] : findings;
}
