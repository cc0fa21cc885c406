import { expect, it } from "vitest";
import { requiring } from "@/test/support/planning";
import { useServer } from "@/test/support/server";

const server = useServer();
const user = {
  properties: { name: { type: "string" }, pin: { type: "string", writeOnly: true }, op: { enum: ["add", "delete"] } },
  required: ["name"],
};
const request = { schema: requiring({ users: { type: "array", items: user } }) };

it("keeps a secret inside a list out of the record, counts a risky option in it, and replays", async () => {
  const agent = await server.agent();
  const { id, version } = await agent.ask(request);
  const answer = (users: unknown) => server.admin.post(`/decisions/${id}/answer`, { version, answers: { users } });
  for (const users of ['[{"name": "a", "pin": "quince"}]', [{ pin: "quince" }]])
    expect((await answer(users)).body.code).toBe("invalid_reply");
  expect((await answer([{ name: "a", op: "delete" }])).body.verdict.effects).toContain("destructive");

  const record = await (
    await fetch(`${server.url}/api/v1/audit/export`, { headers: { authorization: `Bearer ${server.admin.key}` } })
  ).text();
  expect(record).toContain("holds a secret");
  expect(record).not.toContain("quince");
  expect((await server.admin.ok("GET", `/decisions/${id}/replay`)).recomputed.same).toBe(true);

  const sent = await agent.post("/decisions", { ...request, values: { users: [{ pin: "quince" }] } });
  expect([sent.status, JSON.stringify(sent.body).includes("quince")]).toEqual([422, false]);
});
