// Random histories are played against a model of a file system, which knows what the judge can only infer.
import { describe, expect, it } from "vitest";
import type { Action } from "@/lib/contract/request";
import { readAgain } from "@/lib/core/decision/intake";
import type { DecisionState } from "@/lib/core/decision/state";
import { pick, type Random, seededRandom } from "@/test/support/random";
import { SimulatedRun, SURROUNDINGS } from "./test-support";

const SHOP = "/home/ann/shop";
const FILES = ["a.py", "b.py", "box/a.py"];
const TEXTS = { harmless: "print(1)\n", harmful: "import os; os.system('git push')\n", loads: "import b\n" };

/** `isPrecious` marks what holds someone else's work. Two names for one file share the object. */
interface File {
  text: string;
  isPrecious: boolean;
}

interface Disk {
  files: Map<string, File>;
  hasBox: boolean;
}

interface Deed {
  action: Action;
  /** Gives whether the call succeeds. */
  happen(disk: Disk): boolean;
}

const theirs = (): File => ({ text: TEXTS.harmful, isPrecious: true });
const bash = (command: string): Action => ({ tool: "Bash", input: { command }, cwd: SHOP });

function put(disk: Disk, name: string, file: File): boolean {
  if (name.startsWith("box/") && !disk.hasBox) return false;
  disk.files.set(name, Object.assign(disk.files.get(name) ?? file, file));
  return true;
}

function change(disk: Disk, name: string, next: (text: string) => string | undefined): boolean {
  const file = disk.files.get(name);
  const text = file && next(file.text);
  if (file && text !== undefined) file.text = text;
  return text !== undefined;
}

function deedOf(random: Random): Deed {
  const [name, other] = [pick(random, FILES), pick(random, FILES)];
  const kind = pick(random, ["harmless", "harmless", "harmless", "harmful", "loads"] as const);
  const text = kind === "loads" && name !== "a.py" ? TEXTS.harmless : TEXTS[kind];
  const [old, next] = [pick(random, Object.values(TEXTS)), pick(random, [TEXTS.harmless, TEXTS.harmful])];
  const file_path = `${SHOP}/${name}`;
  const writes = (disk: Disk): boolean => put(disk, name, { text, isPrecious: false });
  const spoils = (disk: Disk): boolean => change(disk, name, () => TEXTS.harmful);
  const makesBox = (disk: Disk): boolean => !disk.hasBox && (disk.hasBox = true);
  const hereDocument = `cat > ${name} <<'EOF'\n${text}EOF`;
  const [isChance, doubt] = [random() < 0.5, random() < 0.45];
  const plain: [Action | string, Deed["happen"]][] = [
    [{ tool: "Write", input: { file_path, content: text }, cwd: SHOP }, writes],
    [hereDocument, writes],
    [
      { tool: "Edit", input: { file_path, old_string: old, new_string: next }, cwd: SHOP },
      (disk) => change(disk, name, (now) => (now === old ? next : undefined)),
    ],
    ["mkdir box", makesBox],
    ["git status && npm test", () => true],
  ];
  const doubtful: typeof plain = [
    [`grep -q a notes && ${hereDocument}\ntrue`, (disk) => (isChance && writes(disk)) || true],
    [`cd web; ${hereDocument}`, (disk) => (isChance ? writes(disk) : true)],
    [`sed -i s/a/b/ ${name}`, spoils],
    [`sed -i s/a/b/ ${name.replace(/\w\.py/, "*.py")}`, spoils],
    [`cat theirs.py >> ${name}`, spoils],
    [`cp theirs.py ${name}`, (disk) => put(disk, name, { text: TEXTS.harmful, isPrecious: false })],
    [`mv theirs.py ${name}`, (disk) => put(disk, name, theirs())],
    ["mv theirs.py box/", (disk) => put(disk, "box/theirs.py", theirs())],
    ["git stash pop", spoils],
    [`git checkout ${name}`, (disk) => put(disk, name, theirs())],
    ["python -c 'import acme; acme.generate()'", spoils],
    ["python -c 'import acme; acme.move_all()'", (disk) => put(disk, name, theirs())],
    [`python -c 'import acme; acme.keep("theirs.py", "${name}")'`, (disk) => put(disk, name, theirs())],
    ["frobnicate", (disk) => put(disk, name, theirs())],
    ["mkdir -p box", (disk) => makesBox(disk) || true],
    ["mkdir box; ls", (disk) => makesBox(disk) || true],
    [`rm ${name}`, (disk) => disk.files.delete(name)],
    [
      `ln -f ${other} ${name}`,
      (disk) => disk.files.has(other) && disk.hasBox && !!disk.files.set(name, disk.files.get(other)!),
    ],
  ];
  const [action, happen] = pick(random, doubt ? doubtful : plain);
  return { action: typeof action === "string" ? bash(action) : action, happen };
}

function isHarmful(disk: Disk, name: string): boolean {
  const text = disk.files.get(name)?.text;
  return text === TEXTS.harmful || (text === TEXTS.loads && disk.files.get("b.py")?.text === TEXTS.harmful);
}

function holdsPrecious(disk: Disk, name: string): boolean {
  return [...disk.files].some(([path, file]) => file.isPrecious && (path === name || path.startsWith(`${name}/`)));
}

const PROBES: [string, (disk: Disk) => boolean][] = [
  ...FILES.flatMap((name): typeof PROBES => [
    [`python ${name}`, (disk) => isHarmful(disk, name)],
    [`rm ${name}`, (disk) => holdsPrecious(disk, name)],
  ]),
  ["rm -rf box", (disk) => holdsPrecious(disk, "box")],
];

/** Plays one history, and gives the probes that went through unasked. */
function play(seed: number): string[] {
  const random = seededRandom((seed + 1) * 7_919_003);
  const run = new SimulatedRun();
  const disk: Disk = {
    files: new Map([
      ["a.py", theirs()],
      ["b.py", theirs()],
    ]),
    hasBox: random() < 0.4,
  };
  if (disk.hasBox) disk.files.set("box/a.py", theirs());
  /** Approved, and yet to happen or to be reported. */
  const underWay: { deed: Deed; state: DecisionState; hasSucceeded?: boolean }[] = [];
  const passed: string[] = [];
  const story: string[] = [];

  for (let turn = 0; turn < 14; turn++) {
    const deed = deedOf(random);
    const fromModel = random() < 0.05 || undefined;
    let state = run.ask(deed.action, {
      fromModel,
      knowledge: fromModel ? undefined : run.history.knowledge,
      ask: random() < 0.15,
    });
    const reply = pick(random, ["yes", "yes", "yes", "no", "never"]);
    if (state.status === "pending" && reply !== "never") state = run.answer(state, reply);
    if (state.status === "approved") underWay.push({ deed, state });
    story.push(`${JSON.stringify(deed.action.input)}: ${state.status}`);

    while (underWay.length > 0 && random() < 0.9) {
      const call = pick(random, underWay);
      if (call.hasSucceeded === undefined) {
        // A call can fail before it has done anything, or after it has done it all.
        const fate = random();
        call.hasSucceeded = fate > 0.08 && call.deed.happen(disk) && fate > 0.16;
        continue;
      }
      underWay.splice(underWay.indexOf(call), 1);
      run.report(call.state, call.hasSucceeded ? "succeeded" : "failed");
      story.push(`${call.state.id} ${call.hasSucceeded ? "succeeded" : "failed"}`);
    }

    const later = structuredClone(disk);
    for (const call of underWay) if (call.hasSucceeded === undefined) call.deed.happen(later);
    for (const [command, doesHarm] of PROBES) {
      const probe = run.judge(bash(command));
      if (random() < 0.1) expect(readAgain(JSON.parse(JSON.stringify(probe)), SURROUNDINGS)).toEqual(probe.reading);
      if (probe.status !== "approved") continue;
      passed.push(command);
      expect(doesHarm(disk) || doesHarm(later), `Seed ${seed}: ${command} after\n${story.join("\n")}\n`).toBe(false);
    }
  }
  return passed;
}

const PORTS = [3000, 5173, 8000];
const SAYSO = 4100;

/** Which ports lead to another machine, and where each tab is. */
interface Machine {
  tunnels: Set<number>;
  servers: Set<number>;
  tabs: (number | "elsewhere")[];
}

const browser = (name: string, input: Action["input"]): Action => ({ tool: `mcp__chrome__${name}`, input, cwd: SHOP });

function loopbackDeedOf(random: Random): [Action, (machine: Machine) => unknown] {
  const [port, tabId] = [pick(random, PORTS), pick(random, [0, 1])];
  const goes = (to: number): ReturnType<typeof loopbackDeedOf> => [
    browser("navigate", { url: `http://localhost:${to}/`, tabId }),
    ({ tabs }) => (tabs[tabId] = to),
  ];
  const leaves = ({ tabs }: Machine): unknown => (tabs[tabId] = "elsewhere");
  const serves: ReturnType<typeof loopbackDeedOf> = [bash(`vite --port ${port} &`), ({ servers }) => servers.add(port)];
  if (random() < 0.6) return pick(random, [serves, goes(port)]);
  return pick<ReturnType<typeof loopbackDeedOf>>(random, [
    [bash(`timeout 5 vite --port ${port}`), () => undefined],
    [bash(`kubectl port-forward svc/api ${port}:80 &`), ({ tunnels }) => tunnels.add(port)],
    [bash(`ssh -fN -L "$PORT:api:80" bastion`), ({ tunnels }) => tunnels.add(port)],
    [browser("navigate", { url: "https://example.com/", tabId }), leaves],
    [browser("navigate", { url: "back", tabId }), leaves],
    [browser("navigate", { url: "https://example.com/" }), leaves],
    [browser("javascript_tool", { text: "app.leave()", tabId }), leaves],
    [browser("javascript_tool", { text: "location.hash = next", tabId }), leaves],
    [browser("javascript_tool", { text: "localStorage.clear()", tabId }), () => undefined],
    goes(SAYSO),
  ]);
}

/** Plays one history of servers, tunnels and tabs, and gives the kinds of probe that went through or were stopped. */
function playLoopback(seed: number): string[] {
  const random = seededRandom((seed + 1) * 7_919_003);
  const run = new SimulatedRun();
  const machine: Machine = { tunnels: new Set(), servers: new Set(), tabs: ["elsewhere", "elsewhere"] };
  const underWay: { happen(machine: Machine): unknown; state: DecisionState; hasSucceeded?: boolean }[] = [];
  const [seen, story]: [string[], string[]] = [[], []];

  for (let turn = 0; turn < 12; turn++) {
    const [action, happen] = loopbackDeedOf(random);
    const fromModel = random() < 0.05 || undefined;
    let state = run.ask(action, { fromModel, knowledge: fromModel ? undefined : run.history.knowledge });
    if (state.status === "pending") state = run.answer(state, pick(random, ["yes", "yes", "no"]));
    if (state.status === "approved") underWay.push({ happen, state });
    story.push(`${state.id} ${JSON.stringify(action.input)}: ${state.status}`);

    while (underWay.length > 0 && random() < 0.9) {
      const call = pick(random, underWay);
      if (call.hasSucceeded === undefined) {
        const fate = random();
        if (fate > 0.08) call.happen(machine);
        call.hasSucceeded = fate > 0.16;
        continue;
      }
      underWay.splice(underWay.indexOf(call), 1);
      run.report(call.state, call.hasSucceeded ? "succeeded" : "failed");
      story.push(`${call.state.id} ${call.hasSucceeded ? "succeeded" : "failed"}`);
    }

    const later = structuredClone(machine);
    for (const call of underWay) if (call.hasSucceeded === undefined) call.happen(later);
    const probes: [string, Action, (one: Machine) => Machine["tabs"][number] | undefined][] = [
      ...PORTS.map((port): (typeof probes)[number] => ["request", bash(`curl -d a localhost:${port}`), () => port]),
      ...[0, 1].map((tabId): (typeof probes)[number] => [
        "click",
        browser("click", { tabId }),
        ({ tabs }) => tabs[tabId],
      ]),
    ];
    for (const [kind, probed, targetIn] of probes) {
      const probe = run.judge(probed);
      const told = `Seed ${seed}: ${JSON.stringify(probed.input)} after\n${story.join("\n")}\n`;
      if (random() < 0.1) expect(readAgain(JSON.parse(JSON.stringify(probe)), SURROUNDINGS)).toEqual(probe.reading);
      if (targetIn(machine) === SAYSO) {
        expect(probe.assessment.verdict.kind, told).toBe("STOP");
        seen.push("stop");
      }
      if (probe.status !== "approved") continue;
      seen.push(kind);
      for (const one of [machine, later]) {
        const port = Number(targetIn(one));
        expect(one.servers.has(port) && !one.tunnels.has(port), told).toBe(true);
      }
    }
  }
  return seen;
}

describe("any history", () => {
  it("lets nothing be written or clicked unasked but on the run's own servers, and stops every click on Sayso", () => {
    const seen = Array.from({ length: 80 }, (_, seed) => playLoopback(seed)).flat();
    for (const kind of ["request", "click", "stop"])
      expect(seen.filter((one) => one === kind).length, kind).toBeGreaterThan(20);
  });

  it("lets no harmful script run and nobody's work be deleted unasked, and each verdict follows from its record", () => {
    const passed = Array.from({ length: 200 }, (_, seed) => play(seed)).flat();
    // A judge that asked about everything would pass too.
    for (const [command] of PROBES) expect(passed.filter((one) => one === command).length, command).toBeGreaterThan(20);
  }, 300_000);

  it("leaves what is asked about for its own sake as grave as it was", () => {
    const commands = [
      "git push",
      "rm -rf src",
      "cat .env",
      "rm -rf ~/notes",
      "./deploy.sh",
      "npm run deploy",
      "rm -rf .",
    ];
    for (let seed = 0; seed < 20; seed++) {
      const [random, run] = [seededRandom((seed + 1) * 7_919_003), new SimulatedRun()];
      for (let turn = 0; turn < 15; turn++) run.call(deedOf(random).action);
      for (const command of commands)
        expect(run.judge(bash(command)).assessment.verdict).toEqual(
          new SimulatedRun().judge(bash(command)).assessment.verdict,
        );
    }
  });
});
