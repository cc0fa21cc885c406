import { describe, expect, it } from "vitest";
import { newAgent, startCli } from "./clients/support";
import { shell } from "./support/client";
import { useServer } from "./support/server";
import { menuSkill } from "./support/skills";
import { PROVIDERS } from "./support/storage";

const COMMAND = "terraform apply";
const match = { command: `${COMMAND} *` };
const PADDINGS = {
  "a long here-document": `cat > notes.txt <<'EOF'\n${"some notes\n".repeat(14_000)}EOF\n`,
  "1,001 commands": "true; ".repeat(1001),
  "deep nesting": `echo ${"$(echo ".repeat(200)}x${")".repeat(200)}; `,
};

describe.each(PROVIDERS)("a gate cannot be dodged on %s", (provider) => {
  const server = useServer(provider);
  let projects = 0;

  async function projectWith(...rules: object[]) {
    const project = `project-${++projects}`;
    const agent = await newAgent(server, { project });
    const setRules = (...next: object[]) => server.admin.ok("PUT", `/projects/${project}/policy`, { rules: next });
    await setRules(...rules);
    return { ...agent, setRules };
  }

  describe.each(Object.entries(PADDINGS))("behind %s", (_name, padding) => {
    const padded = shell(padding + COMMAND);

    it("a deny rule still denies", async () => {
      const { api } = await projectWith({ id: "never", then: "deny", match });
      expect(await api.ask(padded)).toMatchObject({ status: "denied", verdict: { rule: "never" } });
    });

    it("a stop rule still needs the typed word", async () => {
      const { api } = await projectWith({ id: "careful", then: "stop", match });
      const { id, version, verdict } = await api.ask(padded);
      expect(verdict).toMatchObject({ kind: "STOP", rule: "careful" });
      expect((await server.admin.post(`/decisions/${id}/answer`, { version, reply: "1" })).status).toBe(422);
    });

    it("a rule still needs its two named people", async () => {
      const approvers = ["first@example.com", "second@example.com"];
      const { api } = await projectWith({ id: "pair", then: "ask", match, approvals: 2, approvers });
      expect((await api.ask(padded)).stage.approvals).toMatchObject({ needed: 2, approvers });
    });
  });

  it("a question does not take the stop off a title", async () => {
    const { api } = await projectWith();
    const title = "Drop the production database";
    const typedGate = { status: "pending", stage: { kind: "gate", requireExplicitYes: true } };
    const yesOrNo = await api.ask({ title, questions: [{ id: "go", title: "Ready?", type: "boolean" }] });
    expect(yesOrNo).toMatchObject({ ...typedGate, verdict: { kind: "STOP" } });
    const menu = await api.ask({ title, questions: [{ id: "when", title: "When?", options: ["Now", "Tonight"] }] });
    expect(await server.admin.answer(menu, "1")).toMatchObject(typedGate);
  });

  it("the words of a skill's values count against what it declares", async () => {
    const { api } = await projectWith();
    const fields = { action: ["list", "delete"], mode: ["append", "overwrite"] };
    await server.admin.ok("PUT", "/skills/notes", menuSkill(fields, ["local_edit"]));
    const ask = (action: string, mode: string) => api.ask({ skill: "notes", values: { action, mode } });
    expect((await ask("list", "append")).status).toBe("approved");
    for (const decision of [await ask("delete", "append"), await ask("list", "overwrite")]) {
      expect(decision).toMatchObject({ status: "pending", stage: { kind: "gate" } });
      expect(decision.verdict.effects).toContain("destructive");
    }
  });

  describe("when a rule is added", () => {
    it("an open gate takes its demands, and an answer to the old gate is refused", async () => {
      const { api, setRules } = await projectWith();
      const [first, second] = [await server.person("approver"), await server.person("approver")];
      const asked = await api.ask(shell(COMMAND));
      await setRules({ id: "pair", then: "stop", match, approvals: 2, approvers: [first.email, second.email] });

      const answer = `/decisions/${asked.id}/answer`;
      expect((await first.post(answer, { version: asked.version, reply: "1" })).status).toBe(409);
      const shown = await api.decision(asked);
      expect((await server.admin.post(answer, { version: shown.version, reply: "yes" })).status).toBe(403);
      const signed = await first.answer(shown, "yes");
      expect(signed.status).toBe("pending");
      expect((await second.answer(signed, "yes")).status).toBe("approved");
      await api.ok("POST", `/decisions/${asked.id}/claim`, shell(COMMAND));
      const replay = await server.admin.ok("GET", `/decisions/${asked.id}/replay`);
      expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    });

    it("a deny rule closes an open gate, and taking a rule away opens none", async () => {
      const { api, setRules } = await projectWith({ id: "listing", then: "ask", match: { command: "ls *" } });
      const [forbidden, eased] = [await api.ask(shell(COMMAND)), await api.ask(shell("ls"))];
      await setRules({ id: "never", then: "deny", match });
      expect(await api.decision(forbidden)).toMatchObject({ status: "denied", verdict: { rule: "never" } });
      expect((await api.decision(eased)).status).toBe("pending");
    });

    it.each([
      [{ then: "deny" }, "now denies"],
      [{ then: "stop" }, "the typed yes"],
      [{ then: "ask", approvals: 2 }, "2 people"],
      [{ then: "ask", approvers: ["first@example.com"] }, "first@example.com"],
    ])("an approval that falls short of %j cannot be claimed", async (rule, cause) => {
      const { api, setRules } = await projectWith();
      const { id } = await server.admin.answer(await api.ask(shell(COMMAND)), "1");
      await setRules({ id: "later", match, ...rule });
      const { status, body } = await api.post(`/decisions/${id}/claim`, shell(COMMAND));
      expect([status, body.code, body.detail]).toEqual([409, "not_approved", expect.stringContaining(cause)]);
    });

    it("an approval that meets it can be claimed", async () => {
      const { api, setRules } = await projectWith();
      const { id } = await server.admin.answer(await api.ask(shell(COMMAND)), "1");
      await setRules({ id: "later", then: "ask", match, approvers: [server.admin.email] });
      expect((await api.post(`/decisions/${id}/claim`, shell(COMMAND))).status).toBe(200);
    });

    it("sayso ask does not act on the earlier yes", async () => {
      const { env, pending, setRules } = await projectWith();
      const asking = startCli(["ask", "Deploy?", "--effect", "production"], { env });
      const card = await pending();
      // Held still, so that the rule arrives between the yes and the claim.
      asking.child.kill("SIGSTOP");
      await server.admin.answer(card, "1");
      await setRules({ id: "freeze", then: "deny", match: { effect: "production" } });
      asking.child.kill("SIGCONT");
      expect(await asking).toMatchObject({ code: 2, stderr: expect.stringContaining("freeze") });
    });

    it("confirm is false", async () => {
      const { sayso, setRules, reply } = await projectWith();
      const request = { title: "Deploy?", effects: ["production" as const] };
      await sayso.create({ ...request, editable: false }, { idempotencyKey: "release-7" });
      await reply("1");
      await setRules({ id: "freeze", then: "deny", match: { effect: "production" } });
      expect(await sayso.confirm(request, { idempotencyKey: "release-7" })).toBe(false);
    });
  });

  it.each([
    { action: { tool: "Write", input: { file_path: "/srv/shop/scripts/tidy.sh", content: "ls" }, cwd: "/srv/shop" } },
    shell("echo ls >> scripts/tidy.sh"),
  ])("a remembered script is asked about again after %j", async (change) => {
    const { api } = await projectWith();
    const script = { ...shell("./scripts/tidy.sh"), runId: "tidying" };
    await server.admin.answer(await api.ask(script), "1", { remember: "run" });
    await api.ask({ ...shell("cat scripts/tidy.sh"), runId: "tidying" });
    expect((await api.ask(script)).status).toBe("approved");
    expect((await api.ask({ ...change, runId: "tidying" })).status).toBe("approved");
    expect((await api.ask(script)).status).toBe("pending");
  });
});
