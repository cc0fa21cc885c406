// A team in two projects, with a marker in everything that somebody must not learn.
import type { Role } from "@/lib/contract/access";
import { Browser } from "./browser";
import { ApiClient, shell } from "./client";
import type { TestServer } from "./server";

const READS_SHOP = "auditor shopAuditor admin";
const READS_VAULT = "auditor vaultAuditor admin";
const IN_VAULT = `approver vaultApprover vaultAgent ${READS_VAULT}`;
const OWNERS = `owner ownersAgent ${READS_SHOP}`;
const SHOP_PEOPLE = `owner otherOwner guest newcomer approver ${READS_SHOP}`;

/** Who alone may see what an owner's agent does in `shop`, and anything of the project `vault`. */
export const INSIDERS = { owner: OWNERS, vault: IN_VAULT };

/** One schema for all, so that a value which leaked from one run to another would be carried. */
export const PICKING = { schema: { properties: { cask: { type: "string" } }, required: ["cask"] }, runId: "run" };

export type World = Awaited<ReturnType<typeof seedWorld>>;

export async function seedWorld(server: TestServer) {
  const { admin } = server;
  const agent = await server.agent("claude-code", { project: "shop" });
  const vaultAgent = await server.agent("vault-bot", { project: "vault" });
  const person = (role: Role, name: string, project?: string) =>
    server.person(role, { name, projects: project ? [project] : undefined });
  const people = {
    admin,
    auditor: await person("auditor", "Aud"),
    approver: await person("approver", "Cas"),
    owner: await person("approver", "Ann", "shop"),
    otherOwner: await person("approver", "Ben", "shop"),
    guest: await person("approver", "Gil", "shop"),
    shopAuditor: await person("auditor", "Sam", "shop"),
    vaultApprover: await person("approver", "Vaultkeeper", "vault"),
    vaultAuditor: await person("auditor", "Val", "vault"),
    leaver: await person("admin", "Lee"),
  };
  const { owner, guest, vaultApprover, leaver } = people;
  const browsers: Record<string, Browser> = {};
  for (const [name, { email }] of Object.entries(people)) browsers[name] = await Browser.signedIn(server.url, email);

  const requestCode = (host: string) =>
    server.anonymous.ok("POST", "/connect/code", { host, clients: [{ name: "claude-code", installation: host }] });
  const { user_code: code, device_code } = await requestCode("hush-laptop");
  await browsers.owner.ok("POST", "/connect/confirm", { code, project: "shop" });
  const { keys } = await server.anonymous.ok("POST", "/connect/token", { device_code });
  const ownersAgent = new ApiClient(server.url, keys[0].key);
  const ownersSecond = await server.agent("hush-agent", { project: "shop", owner: owner.email });
  const otherOwnersAgent = await server.agent("claude-code", { project: "shop", owner: people.otherOwner.email });
  const leaversAgent = await server.agent("claude-code", { project: "shop", owner: leaver.email });

  await admin.ok("PUT", "/groups/vault-group", { members: [vaultApprover.email] });
  await admin.ok("PUT", "/policy", {
    rules: [
      { id: "pushes", then: "ask", match: { project: "shop", command: "git push *" }, approvers: [guest.email] },
      { id: "vault-above", then: "ask", match: { project: "vault", tool: "open" }, approvers: ["group:vault-group"] },
    ],
  });
  await admin.ok("PUT", "/projects/vault/policy", {
    rules: [{ id: "vault-rule", then: "deny", match: { tool: "x" } }],
  });
  await vaultAgent.ok("PUT", "/skills/vault-skill", { description: "vault-purpose", schema: PICKING.schema });

  /** Every agent calls its run `run`, and every prompt holds the word `cellar`. */
  const call = (mark: string, command: string, runId = "run") => ({
    ...shell(command, `/srv/${mark}-folder`),
    runId,
    run: { task: `cellar ${mark}-prompt`, repo: `example.com/${mark}-repo`, host: `${mark}-host` },
  });

  let rounds = 0;
  /** One of each thing that an agent and its approver leave behind. */
  async function work(mark: string, asker: ApiClient, answerer: ApiClient, scope: string) {
    const round = ++rounds;
    const ask = (command: string, extra = {}) => asker.ask({ ...call(mark, command), ...extra });
    const routine = await ask(`ls ${mark}-routine`);
    const observed = await ask(`watchctl ${mark}-observed`, { observe: true });
    const approved = await ask(`${mark}-allowed${round} tidy`, { callId: `call-${round}` });
    await answerer.answer(approved, "1", { remember: scope, note: `${mark}-note` });
    const denied = await ask(`${mark}-stopped${round} list`);
    await answerer.ok("POST", `/decisions/${denied.id}/deny`, { never: scope, note: `${mark}-never` });
    const picked = await asker.ask({ ...PICKING, values: {}, runId: round > 2 ? `run-${round}` : "run" });
    await answerer.answer(picked, { cask: `${mark}-carried` });
    const pending = await ask(`frobctl ${mark}-pending`, { details: `${mark}-details` });
    const questions = [{ id: "when", title: `${mark}-question`, options: ["now", "later"] }];
    const plan = await asker.ok("POST", "/batches", {
      items: [{ key: "first", ...call(mark, `planctl ${mark}-step`), questions }],
    });
    await asker.ask(call(mark, "ls", `${mark}-run${round}`));
    await answerer.ok("POST", `/runs/${mark}-run${round}/stop`, { note: `${mark}-halt` });
    const grants = (await admin.ok("GET", `/grants?q=${mark}`)).items;
    return { mark, routine, observed, approved, denied, picked, pending, plan, grants, runId: `${mark}-run${round}` };
  }
  const workOf = {
    owner: () => work("hush", ownersAgent, owner, "mine"),
    vault: () => work("vault", vaultAgent, vaultApprover, "project"),
  };
  const [owned, vault] = [await workOf.owner(), await workOf.vault()];

  // A rule puts one step of a plan to the guest, late in a run. Then a newcomer is given the guest's address.
  await ownersAgent.ask(call("lent", "ls hush-earlier", "lent-run"));
  const lentPlan = await ownersAgent.ok("POST", "/batches", {
    items: [
      { key: "push", ...call("lent", "git push origin lent-branch", "lent-run") },
      { key: "tidy", ...call("lent", "frobctl hush-sibling", "lent-run") },
    ],
  });
  const [lent, sibling] = lentPlan.decisions;
  const lentBefore = await guest.answer(await ownersAgent.ask(call("lent", "git push origin lent-old")), "1");
  await admin.ok("PATCH", `/users/${guest.id}`, { email: "gil-anew@example.com" });
  const newcomer = await person("approver", "Gil", "shop");
  browsers.newcomer = await Browser.signedIn(server.url, newcomer.email);

  // A never for the project is everyone's there, and the card on which it was said is not.
  const source = await ownersAgent.ask(call("hush", "zork show hush-source"));
  await owner.ok("POST", `/decisions/${source.id}/deny`, { never: "project", note: "common-never" });
  const stopped = await agent.ask(call("common", "zork show"));
  const otherOwners = await otherOwnersAgent.ask(call("other", "zork show"));
  await agent.ask({ ...call("common", "watchctl look"), observe: true });
  await admin.ok("PATCH", `/users/${leaver.id}`, { active: false });

  const marked = (mark: string, words: string) => words.split(" ").map((word) => `${mark}-${word}`);
  const inCards = "folder prompt repo host routine observed allowed note stopped never carried pending details";
  const traces = ({ mark, routine, observed, approved, denied, picked, pending, plan }: typeof owned) => [
    ...marked(mark, `${inCards} question step run halt`),
    ...[routine, observed, approved, denied, picked, pending, plan, ...plan.decisions].map(({ id }) => id),
  ];
  const allowId = ({ grants }: typeof owned) => grants.find(({ kind }: any) => kind === "allow").id;
  /** Each marker, under exactly those who can find it. */
  const audiences: [string, string[]][] = [
    [OWNERS, [...traces(owned), ...marked("hush", "earlier sibling source"), sibling.id, source.id]],
    [`owner ${READS_SHOP}`, ["hush-laptop", "hush-agent", ownersSecond.id, allowId(owned)]],
    [`guest ${OWNERS}`, [...marked("lent", "branch old prompt"), lent.id, lentBefore.id]],
    [`otherOwner otherOwnersAgent ${READS_SHOP}`, ["other-prompt", otherOwners.id]],
    [`agent ${SHOP_PEOPLE}`, ["common-prompt", stopped.id]],
    [`agent ownersAgent otherOwnersAgent ${SHOP_PEOPLE}`, ["common-never"]],
    [IN_VAULT, [...traces(vault), "vault", "Vaultkeeper", ...marked("vault", "bot skill purpose")]],
    [`approver vaultApprover ${READS_VAULT}`, [...marked("vault", "rule above group"), allowId(vault)]],
  ];

  const agents = { agent, ownersAgent, otherOwnersAgent, vaultAgent, leaversAgent };
  const strangers = { nobody: server.anonymous, madeUpKey: new ApiClient(server.url, `sayso_${"0".repeat(64)}`) };
  return {
    callers: { ...strangers, ...agents, ...people, newcomer },
    browsers,
    audiences,
    workOf,
    requestCode,
    ...{ owned, vault, lentPlan, lent, lentBefore, sibling, source, stopped, otherOwners, ownersSecond },
  };
}
