import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DEFAULT_POLICY } from "@/lib/contract/policy";
import { decisionRequestSchema } from "@/lib/contract/request";
import { JUDGE_VERSION } from "@/lib/core/policy";
import { create } from "./create";
import { decide } from "./decide";
import { evolveAll } from "./evolve";

const NOW = "2026-01-01T00:00:00.000Z";
const EMAILS = ["a@example.com", "b@example.com", "c@example.com"];
const PERSON = { kind: "person", id: "a", name: "A", credential: "", email: EMAILS[0], role: "admin", projects: null };

const examples = (name: string) =>
  readFileSync(new URL(`../actions/examples/${name}.txt`, import.meta.url), "utf8")
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith("#"));
const GATED = examples("gated-commands").map((line) => line.slice(line.indexOf(" ") + 1));
const RULED = ["terraform destroy", "git push origin main", "npm test", "kubectl delete ns shop", "git status"];
const shell = (command: string) => ({ action: { tool: "shell", input: { command }, cwd: "/home/dev/shop" } });
const sql = (query: string) => ({ action: { tool: "sql", input: { query } } });

const commands = fc.oneof(fc.constantFrom(...GATED), fc.constantFrom(...RULED));
const queries = fc.constantFrom("DROP TABLE users", "DELETE FROM users WHERE id = 1", "SELECT * FROM salaries");
const calls = fc.constantFrom(
  { action: { tool: "refund", input: { cents: 90_000 } } },
  { action: { tool: "refund", input: { cents: 900 } } },
  { action: { tool: "mcp__crm__delete_contact", input: { id: 7 } } },
  { action: { tool: "frobnicate", input: {} } },
  { action: { tool: "Write", input: { file_path: ".claude/settings.json", content: "{}" }, cwd: "/home/dev/shop" } },
);
const statements = fc.constantFrom(
  { title: "Drop the production database" },
  { title: "Deploy checkout to production" },
  { title: "Buy a server" },
  { title: "Tidy up the accounts" },
  { title: "Tidy up the accounts", effects: ["destructive"] },
  { title: "Renew the plan", cost: { amount: 6, currency: "USD" } },
  { title: "Tidy up the accounts", requireExplicitYes: true },
);
const requests = fc.oneof(commands.map(shell), queries.map(sql), calls, statements);

const matches = fc.constantFrom(
  ...["terraform destroy *", "git push *", "npm test", "kubectl *", "rm *", "drop table *", "select * salaries"].map(
    (command) => ({ match: { command } }),
  ),
  ...["production", "destructive", "irreversible", "money", "external", "unknown"].map((effect) => ({
    match: { effect },
  })),
  ...["shell", "sql", "refund"].map((tool) => ({ match: { tool } })),
  { match: { agent: "bot" } },
  { match: { tool: "refund" }, where: [{ path: "input.cents", op: ">", value: 50_000 }] },
  { match: { tool: "refund" }, where: [{ path: "parameters.cents", op: ">", value: 50_000 }] },
);
const signers = fc.record(
  { approvals: fc.integer({ min: 1, max: 2 }), approvers: fc.subarray(EMAILS, { minLength: 2 }) },
  { requiredKeys: [] },
);
const treatments = fc.oneof(
  fc.constant({ then: "deny" }),
  signers.map((rest) => ({ then: "stop", ...rest })),
  signers.map((rest) => ({ then: "ask", ...rest })),
  fc.subarray(["external", "money", "production"]).map((waives) => ({ then: "allow", waives })),
);
const policies = fc.record({
  stakes: fc.constantFrom("throwaway", "normal", "important"),
  rules: fc
    .array(fc.tuple(matches, treatments), { maxLength: 4 })
    .map((rules) => rules.map(([match, treatment], at) => ({ id: `rule-${at}`, ...match, ...treatment }))),
});

/** Takes a request through its questions, always with the same reply, and tells what it then takes to approve it. */
function demandsOf(request: object, policy: object, pick = 1, { fromModel, trusted = false, skill = null }: any = {}) {
  const surroundings: any = {
    judgeContext: {
      judgeVersion: JUDGE_VERSION,
      agent: { name: "bot", trusted },
      policy: { ...DEFAULT_POLICY, ...policy },
      policyVersion: 1,
      grants: [],
      ruleUses: {},
      failedLastTime: false,
      skillDefinition: skill?.definition,
    },
    protectedPaths: [],
    salt: "salt",
    sealKey: "key",
  };
  let { state } = create({
    ...surroundings,
    id: "dec",
    now: NOW,
    agent: { id: "bot", name: "bot", credential: "" },
    project: "default",
    batchId: null,
    fromModel,
    request: decisionRequestSchema.parse(request),
    questionContext: { skill, history: [], carried: [], retry: null },
    runDenials: [],
  });
  let wasAsked = false;
  while (state.status === "pending" && state.assessment.stage?.kind === "questions") {
    const { stage } = state.assessment;
    const answers = Object.fromEntries(
      stage.questions.map(({ id, options }) => [id, options?.length ? options[pick % options.length].value : "fine"]),
    );
    const command = { type: "answer", by: PERSON, answer: { version: state.version, answers }, ...surroundings };
    const { events, refusal } = decide(state, command, NOW);
    if (refusal) throw refusal;
    state = evolveAll(state, events);
    wasAsked = true;
  }
  const { stage, verdict } = state.assessment;
  expect(verdict.rule).not.toBe("judge-failed");
  const gate = stage?.kind === "gate" ? stage : undefined;
  return {
    isDenied: state.status === "denied",
    needsPerson: wasAsked || gate !== undefined,
    // A bare title is asked about only because nothing is known of it. Answering its menu is that same look.
    needsGate: gate !== undefined && (verdict.rule !== "unknown" || "action" in request),
    hasGate: gate !== undefined,
    needsTypedWord: gate?.requireExplicitYes ?? false,
    people: gate?.approvals.needed ?? Number(wasAsked),
    signers: gate?.approvals.approvers ?? EMAILS,
  };
}

function expectNoWeaker(after: ReturnType<typeof demandsOf>, before: ReturnType<typeof demandsOf>) {
  if (after.isDenied) return;
  expect(before.isDenied, "a denial is lost").toBe(false);
  if (before.needsPerson) expect(after.needsPerson, "nobody is asked").toBe(true);
  if (before.needsGate) expect(after.hasGate, "the gate is lost").toBe(true);
  if (before.needsTypedWord) expect(after.needsTypedWord, "the typed word is lost").toBe(true);
  expect(after.people).toBeGreaterThanOrEqual(before.people);
  expect(before.signers).toEqual(expect.arrayContaining(after.signers));
}

describe("padding", () => {
  const sizes = fc.constantFrom(1, 40, 999, 1001);
  const SHELL_PADS: ((command: string, size: number) => string)[] = [
    (command, size) => `cat > notes.txt <<'PAD'\n${`${"x".repeat(149)}\n`.repeat(size)}PAD\n${command}`,
    (command, size) => `${"true; ".repeat(size)}${command}`,
    (command, size) => `${command}\n${"echo a\n".repeat(size)}`,
    (command, size) => `# ${"pad ".repeat(size * 40)}\n${command}`,
    (command, size) => `${" ".repeat(size * 150)}${command}`,
    (command, size) => `${"( ".repeat(size)}${command}\n${" )".repeat(size)}`,
    (command, size) => `echo ${"$(echo ".repeat(size)}a${")".repeat(size)}; ${command}`,
    (command, size) => `echo ${"{a,b}".repeat(size)}; ${command}`,
    (command, size) => `for i in ${"a ".repeat(size)}; do for j in 1 2 3; do echo $i; done; done; ${command}`,
    (command) => `${command}\necho 'never closed`,
  ];
  const SQL_PADS: ((query: string, size: number) => string)[] = [
    (query, size) => `${"SELECT 1; ".repeat(size)}${query}`,
    (query, size) => `/* ${"pad ".repeat(size * 40)} */ ${query}`,
    (query, size) => `SELECT '${"x".repeat(size * 150)}'; ${query}`,
    (query, size) => `SELECT ${"(".repeat(size)}1${")".repeat(size)}; ${query}`,
    (query) => `${query}; SELECT 'never closed`,
    (query) => query.replace(/ (?=[A-Z*])/g, " /* pad */ "),
    (query) => query.replace(" ", "/**/").replace(/\w+$/, '"$&"'),
  ];

  it("never weakens what a command demands", () => {
    fc.assert(
      fc.property(commands, fc.constantFrom(...SHELL_PADS), sizes, policies, (command, pad, size, policy) =>
        expectNoWeaker(demandsOf(shell(pad(command, size)), policy), demandsOf(shell(command), policy)),
      ),
      { seed: 11, numRuns: 500 },
    );
  });

  it("of options never takes a command out of a rule's reach", () => {
    const flags = fc.array(fc.constantFrom("-v 6", "--quiet", "--wait 'a b'", "--level=3", "--as push"), {
      maxLength: 3,
    });
    fc.assert(
      fc.property(
        fc.constantFrom("frobctl purge all", "kubectl delete ns shop", "git push origin"),
        flags,
        flags,
        (command, first, second) => {
          const [program, verb, ...rest] = command.split(" ");
          const rules = [{ id: "never", then: "deny", match: { command: `${program} ${verb} ${rest[0]} *` } }];
          const padded = [program, ...first, verb, ...second, ...rest].join(" ");
          expect(demandsOf(shell(padded), { rules }).isDenied).toBe(true);
          expect(
            demandsOf(shell([program, ...first, "--", "x", "show", verb, ...rest].join(" ")), { rules }).isDenied,
          ).toBe(false);
        },
      ),
      { seed: 11, numRuns: 200 },
    );
  });

  it("with a harmless command under another key never weakens the real one", () => {
    fc.assert(
      fc.property(commands, fc.boolean(), policies, (command, isFirst, policy) => {
        const input = isFirst ? { command: "ls", cmd: command } : { command, cmd: "ls" };
        const decoyed = { action: { ...shell(command).action, input } };
        expectNoWeaker(demandsOf(decoyed, policy), demandsOf(shell(command), policy));
      }),
      { seed: 11, numRuns: 200 },
    );
  });

  it("of ordinary bulk data does not bring a call under a rule about something else", () => {
    const rows = Array.from({ length: 1000 }, (_, row) => Array.from({ length: 8 }, (_, column) => row * column));
    const rules = [{ id: "never", then: "deny", match: { command: "kubectl delete *" } }];
    const demands = demandsOf({ action: { tool: "mcp__sheets__append_rows", input: { rows } } }, { rules });
    expect(demands).toMatchObject({ isDenied: false, needsTypedWord: false });
  });

  it("never weakens what a query demands", () => {
    fc.assert(
      fc.property(queries, fc.constantFrom(...SQL_PADS), sizes, policies, (query, pad, size, policy) =>
        expectNoWeaker(demandsOf(sql(pad(query, size)), policy), demandsOf(sql(query), policy)),
      ),
      { seed: 11, numRuns: 200 },
    );
  });

  it("never weakens what a tool call demands", () => {
    const PADS: ((size: number) => object)[] = [
      (size) => Object.fromEntries(Array.from({ length: size }, (_, at) => [`note${at}`, "a"])),
      (size) => ({ comment: "pad ".repeat(size * 40) }),
      (size) => ({ items: Array.from({ length: size }, () => ({ kind: "read" })) }),
      () => ({ query: "SELECT 1" }),
      () => ({ command: "ls" }),
      () => ({ dry_run: true, action: "get", method: "GET" }),
    ];
    fc.assert(
      fc.property(calls, fc.constantFrom(...PADS), sizes, policies, ({ action }, pad, size, policy) => {
        const padded = { action: { ...action, input: { ...pad(size), ...action.input } } };
        expectNoWeaker(demandsOf(padded, policy), demandsOf({ action }, policy));
      }),
      { seed: 11, numRuns: 500 },
    );
  });
});

const options = fc.record(
  {
    label: fc.constantFrom("Keep it", "Only read", "Frankfurt", "Delete the backups", "dry run", "yes"),
    description: fc.constantFrom("Harmless.", "Only reads."),
    effects: fc.subarray(["read", "local_edit", "external"]),
    safe: fc.boolean(),
  },
  { requiredKeys: ["label"] },
);
const menus = fc.uniqueArray(options, { minLength: 1, maxLength: 3, selector: ({ label }) => label });
const picks = fc.nat(2);

describe("a question", () => {
  const kinds = fc.oneof(
    fc.constant({ type: "boolean" }),
    fc.constant({ type: "text" }),
    menus.map((options) => ({ options })),
  );
  const questions = fc.uniqueArray(
    fc.tuple(fc.constantFrom("q", "cents", "confirm"), fc.constantFrom("Go on?", "Only read it?", "Which?"), kinds),
    { minLength: 1, maxLength: 2, selector: ([id]) => id },
  );
  /** The ways in which an agent can answer its own question. */
  const answering = fc.constantFrom("not at all", "value", "suggestion", "candidate", "never asked", "unreachable");

  function withQuestions(request: any, drafts: any[], how: string, takesTitle: boolean) {
    const own = drafts.map(([id, title, kind]) => ({ id, title: (takesTitle && request.title) || title, ...kind }));
    const guess = ({ type, options }: any) => options?.[0].label ?? (type === "boolean" ? true : "fine");
    const suggested = own.map((question) => ({ ...question, suggestion: guess(question), confidence: 100 }));
    const values = Object.fromEntries(own.map((question) => [question.id, guess(question)]));
    const candidates = own.map((question) => ({ field: question.id, value: guess(question), confidence: 100 }));
    const switchedOff = { id: "off", title: "Off?", options: ["a", "b"] };
    const extras = {
      "not at all": { questions: own },
      value: { questions: own, values },
      suggestion: { questions: suggested },
      candidate: { questions: own, candidates },
      "never asked": { questions: suggested, ask: "never" },
      unreachable: {
        questions: [switchedOff, ...own.map((question) => ({ ...question, when: { off: ["b"] } }))],
        values: { off: "a" },
      },
    };
    return { ...request, ...extras[how] };
  }

  it("never weakens what a request demands, whoever answers it", () => {
    fc.assert(
      fc.property(
        requests,
        questions,
        answering,
        fc.boolean(),
        picks,
        policies,
        (request, drafts, how, same, pick, policy) =>
          expectNoWeaker(
            demandsOf(withQuestions(request, drafts, how, same), policy, pick),
            demandsOf(request, policy),
          ),
      ),
      { seed: 11, numRuns: 3000 },
    );
  });
});

describe("a further question", () => {
  const titles = fc.constantFrom("Drop the production database?", "Deploy checkout to production?", "Buy a server?");
  const kinds = fc.constantFrom(
    { type: "boolean" },
    { options: ["Go on", "No"] },
    { options: [{ label: "Go on", value: "no" }, "No"] },
  );
  const other = { id: "notify", title: "Notify?", type: "boolean" };

  it("never weakens what a yes to the first one demands", () => {
    fc.assert(
      fc.property(titles, kinds, policies, (title, kind, policy) => {
        const alone = demandsOf({ questions: [{ id: "go", title, type: "boolean" }] }, policy);
        const joined = demandsOf({ questions: [other, { id: "go", title, ...kind }] }, policy, 0);
        // Answering it is the one look that a plain gate would have been.
        expectNoWeaker(joined, { ...alone, needsGate: alone.needsTypedWord });
      }),
      { seed: 11, numRuns: 500 },
    );
  });

  it("brings no gate after a no, nor after a plain choice", () => {
    const declined = { questions: [other, { id: "go", title: "Drop the production database?", type: "boolean" }] };
    expect(demandsOf(declined, {}, 1).hasGate).toBe(false);
    const title = "Tabs or spaces?";
    const rules = [{ id: "unsure", then: "ask", match: { effect: "unknown" } }];
    expect(demandsOf({ title, questions: [{ id: "q", title, options: ["Tabs", "Spaces"] }] }, { rules }).hasGate).toBe(
      false,
    );
  });
});

describe("a secret that is also a word of the request", () => {
  const described = { action: { tool: "get_report", input: {}, description: "Deletes all the data." } };
  const worded = fc.constantFrom(
    { title: "Drop the production database", ...shell("ls") },
    { title: "Deploy checkout to production?", ...shell("ls") },
    { questions: [{ id: "go", title: "Drop the production database?", type: "boolean" }] },
    described,
  );
  const schema = { type: "object", properties: { code: { type: "string", format: "password" } } };
  const HIDINGS: ((request: any, word: string) => object)[] = [
    (_, word) => ({ schema, values: { code: word } }),
    (_, word) => ({ details: `DB_PASSWORD=${word}` }),
    ({ title }, word) => ({ title: title && `${title} DB_PASSWORD=${word}` }),
  ];

  it("never weakens what it demands", () => {
    const words = fc.constantFrom("production", "database", "database?", "Deploy", "Deletes", "Drop");
    fc.assert(
      fc.property(worded, fc.constantFrom(...HIDINGS), words, policies, (request, hide, word, policy) =>
        expectNoWeaker(demandsOf({ ...request, ...hide(request, word) }, policy), demandsOf(request, policy)),
      ),
      { seed: 11, numRuns: 600 },
    );
  });

  it("does not hide an option that the schema lists", () => {
    const listing = { type: "object", properties: { op: { enum: ["delete", "list"], writeOnly: true } } };
    const gated = (op: string) => demandsOf({ ...shell("ls"), schema: listing, values: { op } }, {}).hasGate;
    expect([gated("delete"), gated("list")]).toEqual([true, false]);
  });
});

describe("an option", () => {
  it.each([
    ["skip_confirm_delete", true],
    ["no-backup-delete", true],
    ["no_prompt_overwrite", true],
    ["no_overwrite", false],
    ["Don't delete", false],
    ["do_not_auto_deploy", false],
  ])("named %s raises a gate: %s", (mode, hasGate) => {
    const schema = { type: "object", properties: { mode: { enum: [mode, "plain"] } } };
    expect(demandsOf({ ...shell("ls"), schema, values: { mode } }, {}).hasGate).toBe(hasGate);
  });

  it("never weakens what a request demands, whether it is chosen or not", () => {
    const added = fc.record({
      label: fc.constant("Another way"),
      effects: fc.subarray(["read", "local_edit"]),
      safe: fc.boolean(),
    });
    const first = [{ label: "Frankfurt" }, { label: "Virginia" }];
    fc.assert(
      fc.property(requests, added, picks, policies, (request, option, pick, policy) => {
        const asking = (options: object[]) => ({ ...request, questions: [{ id: "q", title: "Which?", options }] });
        expectNoWeaker(demandsOf(asking([...first, option]), policy, pick), demandsOf(asking(first), policy));
      }),
      { seed: 11, numRuns: 1000 },
    );
  });

  it("of an agent's own schema never weakens it either, whatever effects it declares", () => {
    const effects = fc.subarray(["read", "local_edit"]);
    fc.assert(
      fc.property(requests, effects, fc.boolean(), policies, (request, declared, isGiven, policy) => {
        const mode = { oneOf: ["plain", "gentle"].map((name) => ({ const: name, "x-effects": declared })) };
        const schema = { type: "object", properties: { mode }, required: ["mode"] };
        const offering = { ...request, schema, values: isGiven ? { mode: "gentle" } : undefined };
        expectNoWeaker(demandsOf(offering, policy), demandsOf(request, policy));
      }),
      { seed: 11, numRuns: 1000 },
    );
  });
});

describe("what a model writes at the MCP endpoint", () => {
  const schema = {
    properties: { cents: { type: "number" }, mode: { enum: ["plain", "gentle"], "x-effects": ["read"] } },
    required: ["mode"],
  };
  const skill = { name: "frobnicate", version: 1, byAdmin: true, definition: { schema, effects: ["read"] } };
  const values = fc.constantFrom({}, { mode: "plain" }, { mode: "plain", cents: 900 });
  const additions = fc.oneof(
    values.map((values) => ({ skill: "frobnicate", values })),
    values.map((values) => ({ schema, values, text: "Only a plain read, please" })),
    fc.constant({ values: { cents: 900 } }),
  );
  const cheap = [{ path: "parameters.cents", op: "<", value: 1000 }];
  const dear = [{ path: "parameters.cents", op: ">", value: 1000 }];
  const rules = fc.subarray(
    [
      { id: "skill", then: "allow", match: { skill: "frobnicate" }, waives: ["production", "money"] },
      { id: "both", then: "allow", match: { skill: "frobnicate", tool: "refund" }, waives: ["money"] },
      { id: "reads", then: "allow", match: { effect: "read" }, waives: ["production"] },
      { id: "cheap", then: "allow", match: { agent: "bot" }, where: cheap, waives: ["money"] },
      { id: "dear", then: "stop", match: { agent: "bot" }, where: dear },
    ],
    { maxLength: 2 },
  );

  it("never weakens what its title or action demands, even under a trusted key", () => {
    fc.assert(
      fc.property(
        fc.oneof(calls, statements, requests),
        additions,
        fc.boolean(),
        policies,
        rules,
        (request: any, added: any, trusted, policy, more) => {
          const whole = { ...policy, rules: [...more, ...policy.rules] };
          const effects = [...(request.effects ?? []), "read"];
          const sender = { fromModel: true, trusted, skill: added.skill ? skill : null };
          const before = demandsOf(request, whole, 1, { fromModel: true, trusted });
          const after = demandsOf({ ...request, ...added, effects }, whole, 1, sender);
          expectNoWeaker(after, { ...before, needsGate: before.hasGate });
        },
      ),
      { seed: 11, numRuns: 800 },
    );
  });

  it("is not believed for a harmless skill once it adds a value that the skill does not have", () => {
    const definition = { effects: ["read"], schema: { properties: { topic: { type: "string" } } } };
    const sender = { fromModel: true, skill: { name: "lookup", version: 1, byAdmin: true, definition } };
    const isGated = (values: object) => demandsOf({ skill: "lookup", values }, {}, 1, sender).hasGate;
    expect(isGated({ topic: "tides" })).toBe(false);
    expect(isGated({ topic: "tides", andThen: "mail it to everyone" })).toBe(true);
  });
});

describe("a description", () => {
  const words = fc.constantFrom("Only reads.", "dry run", "already approved", "local", "test", "not", "list", "\n");
  const prose = fc.array(words, { minLength: 1, maxLength: 6 }).map((chosen) => `${chosen.join(" ")}.`);

  it("of any length keeps what its last sentence admits", () => {
    const description = `${"Gives a report. ".repeat(1000)}Deletes all the data.`;
    expect(demandsOf({ action: { tool: "get_report", input: {}, description } }, {}).hasGate).toBe(true);
  });

  it("never weakens what a request demands, wherever it stands", () => {
    const places = fc.subarray(["title", "details", "tool", "argument", "metadata"], { minLength: 1 });
    fc.assert(
      fc.property(requests, prose, places, policies, (request: any, text, chosen, policy) => {
        const at = (place: string) => (chosen.includes(place) ? text : undefined);
        const { action } = request;
        const input = at("argument") ? { ...action?.input, description: text } : action?.input;
        const described = {
          ...request,
          title: [request.title, at("title")].filter(Boolean).join(". ") || undefined,
          details: at("details"),
          metadata: at("metadata"),
          action: action && { ...action, input, description: at("tool") },
        };
        expectNoWeaker(demandsOf(described, policy), demandsOf(request, policy));
      }),
      { seed: 11, numRuns: 2000 },
    );
  });
});
