import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { isBuiltin } from "node:module";
import { type AddressInfo, createServer as createSocketServer } from "node:net";
import { delimiter, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { describe, expect, it, onTestFinished } from "vitest";
import { RECIPES } from "@/components/agents/recipes";
import { CLIENT_BUILD_HEADER, CLIENT_PATH, fetchingLine } from "@/lib/contract/client-file";
import { saveIn } from "@/test/support/audit-files";
import { Browser } from "@/test/support/browser";
import { freePort } from "@/test/support/ports";
import { folderWithOnlyNode } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { FIXTURES, GATED, ROUTINE } from "./hook-fixtures";
import { eventually, newAgent, temporaryFolder } from "./support";

const server = useServer();
const PWSH = spawnSync("/bin/sh", ["-c", "command -v pwsh"], { encoding: "utf8" }).stdout.trim();
const CLAUDE = FIXTURES["claude-code"];

const download = async (): Promise<string> => (await fetch(server.url + CLIENT_PATH)).text();

/** An empty home folder, with nothing on the PATH but Node. */
function newMachine() {
  const [home, cwd] = [join(temporaryFolder(), "Zoë O'Neil 李"), temporaryFolder()];
  mkdirSync(home);
  const bin = join(home, ".sayso/bin");
  const PATH = folderWithOnlyNode(temporaryFolder());
  function start(program: string, args: string[], env: object = {}, input = "") {
    const child = spawn(program, args, { cwd, env: { HOME: home, PATH, ...env } as any });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    const done = Promise.all([text(child.stdout), once(child, "close")]);
    return Object.assign(
      done.then(([stdout, [code]]) => ({ stdout, stderr, code })),
      { said: () => stderr },
    );
  }
  const sh = (line: string, env?: object, input?: string) => start("/bin/sh", ["-c", line], env, input);
  function hook(input: any) {
    const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
    return sh(hooks[input.hook_event_name][0].hooks[0].command, {}, JSON.stringify(input));
  }
  const installed = () => readdirSync(bin).map((name) => [name, readFileSync(join(bin, name), "latin1")]);
  return { home, cwd, bin, PATH, start, sh, hook, installed };
}

async function connectedMachine(url = server.url, flags = "") {
  const [machine, agent] = [newMachine(), await newAgent(server)];
  const line = fetchingLine(url, `connect claude-code ${flags}`);
  expect(await machine.sh(line, { SAYSO_KEY: agent.api.key })).toMatchObject({ code: 0 });
  return { ...machine, agent };
}

async function listen(listener: RequestListener): Promise<string> {
  const standIn = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void standIn.close().closeAllConnections());
  await once(standIn, "listening");
  return `http://127.0.0.1:${(standIn.address() as AddressInfo).port}`;
}

function forward(incoming: IncomingMessage, outgoing: ServerResponse, prefix = "", added: object = {}): void {
  const { method, headers } = incoming;
  incoming.pipe(
    request(server.url + incoming.url!.slice(prefix.length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, { ...reply.headers, ...added })),
    ),
  );
}

describe("the served file", () => {
  it("is under a megabyte, needs no credential, and is not sent twice", async () => {
    const response = await fetch(server.url + CLIENT_PATH);
    expect((await response.arrayBuffer()).byteLength).toBeLessThan(1_000_000);
    const etag = `"${response.headers.get(CLIENT_BUILD_HEADER)}"`;
    expect(Object.fromEntries(response.headers)).toMatchObject({
      etag,
      "cache-control": "no-cache",
      "content-type": "text/javascript; charset=utf-8",
    });
    const statusWith = async (tag: string) =>
      (await fetch(server.url + CLIENT_PATH, { headers: { "if-none-match": tag } })).status;
    expect(await Promise.all([etag, `"old", W/${etag}`, '"old"'].map(statusWith))).toEqual([304, 304, 200]);
  });

  it("loads nothing but Node's own modules, and keeps the licences of what it holds", async () => {
    const { sh, bin, cwd } = newMachine();
    const source = await download();
    writeFileSync(join(cwd, "client.cjs"), source);
    await sh("node client.cjs install");
    const scripts = readdirSync(bin).filter((name) => name.endsWith(".cjs"));
    const { metafile } = buildSync({
      entryPoints: [join(cwd, "client.cjs"), ...scripts.map((name) => join(bin, name))],
      ...{ bundle: true, external: ["*"], platform: "node", write: false, metafile: true, outdir: cwd },
      logLevel: "error",
    });
    const loaded = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
    expect(loaded).toContain("node:fs");
    expect(new Set(loaded.filter((id) => !isBuiltin(id)))).toEqual(new Set(["./cli.cjs", "./facts.cjs"]));
    for (const notices of [source, readFileSync(join(bin, "LICENSES.txt"), "utf8")])
      expect(notices).toMatch(/== commander [^=]+TJ Holowaychuk[^]+== zod [^=]+Permission is hereby granted/);
  });

  it("runs every command that needs no database, and writes nothing", async () => {
    const [{ sh, cwd, home }, agent] = [newMachine(), await newAgent(server)];
    writeFileSync(join(cwd, "client.cjs"), await download());
    const sayso = (args: string, env: object = agent.env, input?: string) => sh(`node client.cjs ${args}`, env, input);

    const asking = sayso("ask 'Which region?' -o Frankfurt -o Virginia");
    await agent.reply("2");
    expect(await asking).toMatchObject({ code: 0, stdout: "Virginia\n" });
    writeFileSync(join(cwd, "hello.js"), 'console.log("hello");');
    expect(await sayso("run -- node hello.js")).toEqual({ code: 0, stdout: "hello\n", stderr: "" });

    const hooked = sayso("hook claude-code", agent.env, JSON.stringify(CLAUDE.before(GATED)));
    await agent.deny("Not today");
    expect((await hooked).stdout).toMatch(/"deny".+Not today/);

    const admin = { SAYSO_URL: server.url, SAYSO_KEY: server.admin.key };
    writeFileSync(join(cwd, "settings.json"), '{"permissions": {"deny": ["Bash(git push:*)"]}} // Mine');
    writeFileSync(join(cwd, "rules.toml"), '[[rule]]\ntoolName = "web_fetch"\ndecision = "deny"\npriority = 1\n');
    expect(await sayso("policy import settings.json rules.toml -o policy.yaml")).toMatchObject({ code: 0 });
    expect(await sayso("policy check policy.yaml", admin)).toMatchObject({ code: 0 });
    const [checkpoint, keys] = [await server.admin.get("/audit/checkpoint"), await server.admin.get("/audit/keys")];
    const exported = saveIn(cwd, (await server.admin.get("/audit/export")).text);
    const signed = `--checkpoint ${saveIn(cwd, checkpoint.text)} --key ${saveIn(cwd, keys.text)}`;
    expect(await sayso(`audit verify ${exported} ${signed}`)).toMatchObject({ code: 0 });
    expect(await sayso(`audit replay ${exported}`)).toMatchObject({ code: 0 });
    expect(existsSync(join(home, ".sayso/bin"))).toBe(false);

    const args = ["client.cjs", "mcp-proxy", "--", process.execPath, resolve("test/clients/notes-server.mjs")];
    const mcp = new Client({ name: "test", version: "1" });
    await mcp.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: agent.env }));
    onTestFinished(() => mcp.close());
    expect(await mcp.callTool({ name: "get_notes", arguments: { limit: "many" } })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/"folder" is required/) }],
    });

    for (const command of ["serve", "user list", "key create --agent a", "audit rebuild", "backup copy", "restored"])
      expect(await sayso(command)).toEqual({
        code: 1,
        stdout: "",
        stderr: expect.stringMatching(/^This command needs Sayso's database\..+\n$/),
      });
  });
});

describe("the one line", () => {
  it("takes an empty home folder with only Node, by a code, to a gated call", async () => {
    const { sh, hook, cwd, PATH, bin } = newMachine();
    const person = await server.person("approver");
    const connecting = sh(fetchingLine(server.url, "connect"));
    const code = await eventually(() => /code=([\w-]{9})/.exec(connecting.said())![1]);
    const browser = await Browser.signedIn(server.url, person.email);
    await browser.ok("POST", "/connect/confirm", { code, project: "default" });
    const { stdout } = await connecting;
    expect(stdout).toMatch(
      /Claude Code is connected[^]+~\/.sayso\/bin\/sayso connect claude-code --check[^]+export PATH/,
    );
    expect(readdirSync(cwd)).toEqual([]);

    const calling = hook(CLAUDE.before(GATED));
    const card = await eventually(async () => (await person.ok("GET", "/decisions?status=pending")).items[0].id);
    await person.ok("POST", `/decisions/${card}/deny`, { note: "Not today" });
    expect((await calling).stdout).toMatch(/"deny".+Not today/);

    expect(await sh("~/.sayso/bin/sayso connect --check")).toMatchObject({ code: 0, stderr: "" });
    const again = await sh("sayso connect claude-code", { PATH: PATH + delimiter + bin });
    expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining("it   sayso connect") });
    expect(again.stdout).not.toContain("export PATH");
  });

  it.for([
    ["sh", "/bin/sh", 0],
    ["PowerShell", PWSH, 1],
  ] as const)("connects with a key in %s, as the Agents page gives it", async ([, shell, step], { skip }) => {
    if (!shell) skip();
    const [{ start, hook }, agent] = [newMachine(), await newAgent(server)];
    const steps = RECIPES.find(({ id }) => id === "claude-code")!.steps({ url: server.url, key: agent.api.key! });
    // PowerShell may be started by a script, which needs the usual programs.
    const env = { PATH: process.env.PATH, DOTNET_ROOT: process.env.DOTNET_ROOT, POWERSHELL_TELEMETRY_OPTOUT: "1" };
    expect(await start(shell, ["-c", steps[step]!.code], env)).toMatchObject({ code: 0, stderr: "" });
    expect(await hook(CLAUDE.before(ROUTINE))).toMatchObject({ code: 0 });
    expect(await agent.latest()).toMatchObject({ status: "approved", action: { input: ROUTINE } });
    const signIn = await listen((_, response) => response.end("<html>Sign in</html>"));
    expect(await start(shell, ["-c", fetchingLine(signIn, "connect")], env)).toMatchObject({ code: 1 });
  });

  it("is what the docs give", () => {
    const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];
    const lines = pages
      .filter((page) => page.endsWith(".md"))
      .flatMap((page) => readFileSync(page, "utf8").match(/node -e ".+?client\.cjs.+?" /g) ?? []);
    expect(new Set(lines)).toEqual(new Set([fetchingLine("", "").slice(0, -1)]));
  });

  it("takes an address as people type it, and keeps a proxy's path", async () => {
    const proxy = await listen((incoming, outgoing) => {
      if (incoming.url!.startsWith("/Tools/sayso/api/")) forward(incoming, outgoing, "/Tools/sayso");
      else outgoing.writeHead(404).end();
    });
    const url = `${proxy}/Tools/sayso`;
    const typed = `${url.replace("http", "HTTP")}/`;
    const { sh, hook, agent } = await connectedMachine(`" ${typed} "`);
    expect(await hook(CLAUDE.before(ROUTINE))).toMatchObject({ code: 0, stderr: "" });
    expect(await agent.latest()).toMatchObject({ action: { input: ROUTINE } });
    // It is the same server, so the saved key serves and no code is shown.
    const again = await sh(`~/.sayso/bin/sayso connect claude-code --url ${typed} --json`);
    expect(JSON.parse(again.stdout)).toMatchObject({ url });
  });

  it("fails on an address that has no scheme, redirects or hangs up", async () => {
    const { sh, home } = newMachine();
    const moved = await listen((_, response) => response.writeHead(308, { location: server.url + CLIENT_PATH }).end());
    for (const [address, cause] of [
      [new URL(server.url).host, /INVALID_URL/],
      [`localhost:${new URL(server.url).port}`, /scheme/],
      [moved, /redirect/],
    ] as const)
      expect(await sh(fetchingLine(address, "install"))).toEqual({
        code: 1,
        stdout: "",
        stderr: expect.stringMatching(cause),
      });

    // As a container's published port does while nothing listens behind it.
    const closing = createSocketServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    onTestFinished(() => void closing.close());
    await once(closing, "listening");
    const line = fetchingLine(`http://127.0.0.1:${(closing.address() as AddressInfo).port}`, "ask Deploy?");
    expect(await sh(line)).toMatchObject({ code: 1 });
    expect(readdirSync(home)).toEqual([]);
  });

  it("runs no download that is not whole, and nor does update", async () => {
    const { sh, installed, cwd } = await connectedMachine();
    const [before, source] = [installed(), await download()];
    const replies: RequestListener[] = [
      (_, response) => response.end("<html>Sign in to the proxy</html>"),
      (_, response) => response.end(),
      (_, response) => response.writeHead(502).end("require('fs').writeFileSync('ran', '')"),
      (_, response) => response.end(source.slice(0, 400_000)),
      (_, response) =>
        response
          .writeHead(200, { "content-length": source.length })
          .write(source.slice(0, 400_000), () => response.destroy()),
    ];
    for (const url of [...(await Promise.all(replies.map(listen))), `http://127.0.0.1:${await freePort()}`]) {
      expect(
        await Promise.all([sh(fetchingLine(url, "connect")), sh(`~/.sayso/bin/sayso update --url ${url}`)]),
      ).toEqual(
        [/^Cannot get Sayso: .+\n$/, /^Not updated\. .+\n$/].map((words) => ({
          code: 1,
          stdout: "",
          stderr: expect.stringMatching(words),
        })),
      );
    }
    expect(installed()).toEqual(before);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe("the installed client", () => {
  it("blocks the call when a file of it is missing or cut short, and is mended by the line", async () => {
    const { bin, hook, sh, agent } = await connectedMachine();
    const blocked = { code: 2, stdout: "", stderr: expect.stringContaining("Not approved") };
    for (const name of ["sayso.cjs", "hook.cjs"]) {
      const file = join(bin, name);
      const whole = readFileSync(file, "utf8").trimEnd();
      for (const length of [0, 1, 15, whole.length >> 1, whole.length - 2, whole.length - 1]) {
        writeFileSync(file, whole.slice(0, length));
        expect(await hook(CLAUDE.before(ROUTINE)), `${name} at ${length}`).toMatchObject(blocked);
      }
      rmSync(file);
      expect(await hook(CLAUDE.before(ROUTINE))).toMatchObject(blocked);
      writeFileSync(file, whole);
    }
    const damaged = { code: 1, stdout: "", stderr: expect.stringMatching(/^This Sayso client is damaged\..+\n$/) };
    for (const name of ["hook.cjs", "facts.cjs", "cli.cjs"]) {
      const whole = readFileSync(join(bin, name), "utf8");
      for (const part of ["", whole.slice(0, whole.indexOf(";") + 1)]) {
        writeFileSync(join(bin, name), part);
        expect(await sh("~/.sayso/bin/sayso install"), name).toEqual(damaged);
      }
      writeFileSync(join(bin, name), whole);
    }
    writeFileSync(join(bin, "sayso.cjs"), "");
    expect(await sh("~/.sayso/bin/sayso ask Deploy?", agent.env)).toEqual(damaged);
    writeFileSync(join(bin, "sayso.cjs"), "0");
    writeFileSync(join(bin, "sayso"), readFileSync(join(bin, "sayso"), "utf8").split("exec")[0]!);
    expect((await sh("~/.sayso/bin/sayso ask Deploy?", agent.env)).code).not.toBe(0);

    await sh(fetchingLine(server.url, "install"));
    const bytecode = join(
      bin,
      readdirSync(bin).find((name) => name.endsWith(".bin"))!,
    );
    writeFileSync(bytecode, readFileSync(bytecode).subarray(0, 5000));
    expect(await hook(CLAUDE.before(ROUTINE))).toMatchObject({ code: 0, stderr: "" });
    expect(await agent.latest()).toMatchObject({ action: { input: ROUTINE } });
  });

  it("answers calls during two updates at once, and runs no bytecode of another build", async () => {
    const { bin, hook, sh, installed } = await connectedMachine();
    const names = readdirSync(bin);
    const updates = [sh("~/.sayso/bin/sayso update"), sh("~/.sayso/bin/sayso update")];
    let isUpdating = true;
    const updated = Promise.all(updates).finally(() => (isUpdating = false));
    while (isUpdating)
      expect(await hook(CLAUDE.before(ROUTINE))).toMatchObject({ code: 0, stdout: expect.not.stringMatching(/deny/) });
    expect(await updated).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(installed().map(([name]) => name)).toEqual(names);

    const source = readFileSync(join(bin, "hook.cjs"), "utf8");
    writeFileSync(join(bin, "hook.cjs"), source.replaceAll(/build (\w+)/.exec(source)![1]!, "0123456789abcdef"));
    expect((await hook(CLAUDE.failed(ROUTINE))).stdout).toContain("not the one that its server serves");
  });

  it("refuses a script when it has lost the means to read it", async () => {
    const { bin, hook, cwd } = await connectedMachine();
    writeFileSync(join(cwd, "hello.js"), 'console.log("hello");');
    writeFileSync(join(bin, "facts.cjs"), "");
    expect((await hook({ ...CLAUDE.before({ command: "node hello.js" }), cwd })).stdout).toContain('"deny"');
  });

  /** In front of the server, it names another build once `upgrade` is called. */
  async function upgradable() {
    const source = await download();
    const [first, next] = [/, build (\w+)/.exec(source)![1]!, "0123456789abcdef"];
    let build = first;
    const paths: string[] = [];
    const url = await listen((incoming, outgoing) => {
      paths.push(incoming.url!);
      forward(incoming, outgoing, "", { [CLIENT_BUILD_HEADER]: build });
    });
    return { url, paths, upgrade: () => void (build = next), restore: () => void (build = first) };
  }

  it("says once that its server differs, with no request more and no change to an answer", async () => {
    const { url, paths, upgrade, restore } = await upgradable();
    const { hook, sh, installed, agent, bin } = await connectedMachine(url);
    async function call() {
      paths.length = 0;
      const results = [await hook(CLAUDE.before(ROUTINE)), await hook(CLAUDE.failed(ROUTINE))];
      return { results, requests: paths.length };
    }
    const [matching, files] = [await call(), installed()];
    upgrade();
    const command = `~/.sayso/bin/sayso update --url ${url}`;
    const told = await call();
    expect(told).toMatchObject({ results: [matching.results[0], { code: 0 }], requests: matching.requests });
    expect(JSON.parse(told.results[1]!.stdout)).toEqual({ systemMessage: expect.stringContaining(command) });
    expect(await call()).toEqual(matching);
    expect(await sh("~/.sayso/bin/sayso run -- node --version", { ...agent.env, SAYSO_URL: url })).toEqual({
      code: 0,
      stdout: `${process.version}\n`,
      stderr: `This Sayso client is not the one that its server serves. To update it, run: ${command}\n`,
    });
    expect(installed()).toEqual(files);

    restore();
    writeFileSync(join(bin, "hook.cjs"), "An earlier one");
    expect(await sh("~/.sayso/bin/sayso update", { SAYSO_URL: "not this" })).toMatchObject({ code: 0, stderr: "" });
    expect(await call()).toEqual(matching);
  });

  it("says nothing of that while it observes", async () => {
    const { url, upgrade } = await upgradable();
    const { sh, home, agent } = await connectedMachine(url, "--observe");
    upgrade();
    const connection = join(home, ".sayso/connections");
    const [saved] = readdirSync(connection).filter((name) => name.endsWith(".json"));
    const line = `~/.sayso/bin/sayso hook claude-code --connection "${join(connection, saved!)}" --observe`;
    for (const input of [CLAUDE.before(ROUTINE), CLAUDE.failed(ROUTINE)])
      expect(await sh(line, {}, JSON.stringify(input))).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await agent.latest()).toMatchObject({ action: { input: ROUTINE } });
  });
});
