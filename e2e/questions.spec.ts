import type { Page } from "@playwright/test";
import { menuSkill, ONTOLOGY } from "../test/support/skills";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { button, card, cardReady, openCard, rows } from "./support/inbox";

function options(page: Page, question: string) {
  return page.getByRole("group", { name: question, exact: true }).getByRole("listitem").getByRole("button");
}

test("three menus are answered with three digits", async ({ page, agent, admin }) => {
  const skill = menuSkill({
    action: ["create", "query", "relate", "validate"],
    target_type: ["Person", "Project", "Task", "Event", "Document"],
    write_policy: ["append", "merge", "dry_run"],
  });
  await admin.ok("PUT", "/skills/ontology", skill);
  const decision = await agent.ask({ skill: "ontology" });
  await openCard(page, decision);
  await expect(options(page, "Target type?")).toHaveText(["1Person", "2Project", "3Task", "4Event", "5Document"]);

  await page.keyboard.type("1");
  await page.getByRole("textbox", { name: "Reply" }).fill("132");
  await page.keyboard.press("Enter");
  const { result } = await agent.decision(decision, 30);
  expect(result.parameters).toEqual({ action: "create", target_type: "Task", write_policy: "merge" });
});

test("an action that may overwrite content is one yes or no, and No denies it", async ({ page, agent }) => {
  const decision = await agent.ask({
    title: "This action may overwrite content.",
    effects: ["destructive"],
    questions: [{ id: "continue", title: "Do you want to continue?", type: "boolean" }],
  });
  expect(decision.mode).toBe("BOOLEAN_CONFIRM");
  await openCard(page, decision);
  await expect(card(page)).toContainText("Do you want to continue?");
  await page.keyboard.press("2");
  expect(await agent.decision(decision, 30)).toMatchObject({ status: "denied", result: { parameters: null } });
});

test("stages branch on the action, go back, and end with the risky question and a gate", async ({
  page,
  agent,
  admin,
}) => {
  const workspace = { enum: ["research", "sales"] };
  const { schema } = ONTOLOGY;
  await admin.ok("PUT", "/skills/browse", menuSkill({ workspace: workspace.enum }));
  await admin.ok("PUT", "/skills/ontology", {
    effects: ["external"],
    schema: { properties: { ...schema.properties, workspace }, required: [...schema.required, "workspace"] },
  });
  await admin.answer(await agent.ask({ skill: "browse", runId: "run" }), "2");
  const decision = await agent.ask({ skill: "ontology", title: "Add to the ontology", runId: "run" });

  await openCard(page, decision);
  await options(page, "Action?").getByText("query").click();
  await cardReady(page, "Go ahead?");
  await expect(card(page)).not.toContainText("Target type?");
  await page.keyboard.press("b");
  await cardReady(page, "Action?");
  await options(page, "Action?").getByText("create").click();

  await cardReady(page, "Write policy?");
  await options(page, "Target type?").getByText("Project").click();
  await options(page, "Write policy?").getByText("merge").click();
  await button(page, /^Send/).click();

  await cardReady(page, "Overwrite existing data?");
  await expect(page.getByLabel("Settled values")).toContainText("Project");
  await expectAccessible(page);
  await options(page, "Overwrite existing data?").getByText("No", { exact: true }).click();

  await cardReady(page, "Go ahead?");
  await button(page, "Yes").click();
  expect((await agent.decision(decision, 30)).result).toMatchObject({
    parameters: {
      action: "create",
      target_type: "Project",
      write_policy: "merge",
      overwrite_existing_data: false,
      workspace: "sales",
    },
    sources: { target_type: "person", workspace: "carried" },
  });
});

test("a batch says that one answer goes to all, and then leaves the inbox", async ({ page, agent, admin }) => {
  await admin.ok("PUT", "/skills/logs", menuSkill({ region: ["eu", "us"] }));
  const items = ["checkout", "search", "billing"].map((service) => ({ title: `Read the logs of ${service}` }));
  const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "logs" }, items });
  await openCard(page, decisions[0]);
  await expect(card(page)).toContainText("Your answer also goes to 2 other requests in this batch.");
  await expectAccessible(page);
  await page.keyboard.press("2");
  await expect(rows(page)).toHaveCount(0);
  expect((await agent.decision(decisions[2])).result.parameters).toEqual({ region: "us" });
  // The answer names the requests that the card listed, so that it can reach no other.
  const { steps } = await admin.ok("GET", `/decisions/${decisions[0].id}/replay`);
  const { data } = steps.find(({ event }) => event.type === "stage.answered").event;
  expect(data.shareWith.sort()).toEqual([decisions[1].id, decisions[2].id].sort());
});

test("a retry shows the error, and one click keeps the earlier choices", async ({ page, agent, admin }) => {
  await admin.ok(
    "PUT",
    "/skills/logs",
    menuSkill({ service: ["search", "billing"], region: ["eu", "us"], level: ["info", "error"] }),
  );
  const request = { skill: "logs", values: { service: "search" } };
  const first = await admin.answer(await agent.ask(request), "22");
  await agent.ok("POST", `/decisions/${first.id}/outcome`, { status: "failed", detail: "The log store timed out" });
  const retry = await agent.ask({ ...request, retryOf: first.id });

  await openCard(page, retry);
  await expect(card(page)).toContainText("The log store timed out");
  await expect(card(page).getByText("Service: search")).toBeVisible();
  await button(page, /^Accept suggestions/).click();
  await expect.poll(async () => (await agent.decision(retry)).values).toEqual(first.values);
});
