import { requiring } from "../test/support/planning";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { card, openCard } from "./support/inbox";

const schema = requiring({
  target_type: { enum: ["Person", "Project", "Task"] },
  write_policy: { enum: ["overwrite", "append", "merge"] },
  copies: { type: "integer", minimum: 1 },
  due: { type: "string", format: "date" },
});

test("a card quotes the user's words beside each suggestion, and asks about a value that goes against them", async ({
  page,
  agent,
  admin,
}) => {
  const text = "Make three copies of the launch task by 2031-05-02 and merge them";
  await admin.ok("PUT", "/skills/plan", { effects: ["local_edit"], schema });
  const decision = await agent.ask({ skill: "plan", text });
  await openCard(page, decision);
  await expect(page.getByRole("figure", { name: "The user's request" })).toContainText(text);
  await expect(
    card(page)
      .getByRole("button", { name: /Suggested/ })
      .locator("q"),
  ).toHaveText(["task", "merge", "three", "2031-05-02"]);
  await expectAccessible(page);
  await page.getByRole("button", { name: /Accept/ }).click();
  const { parameters } = (await agent.decision(decision, 30)).result;
  expect(parameters).toEqual({ target_type: "Task", write_policy: "merge", copies: 3, due: "2031-05-02" });

  const values = { ...parameters, write_policy: "overwrite" };
  await openCard(
    page,
    await agent.ask({ skill: "plan", values, text: "Append it, and don’t overwrite <b>anything</b>" }),
  );
  await expect(card(page)).toContainText(
    '"overwrite" came from the agent, but the user said "don’t overwrite <b>anything',
  );
  await expect(page.getByRole("group", { name: "Write policy?" }).getByRole("listitem")).toHaveText([
    "1appendFrom the user's words",
    "2merge",
    "3overwriteFrom agent",
  ]);
});
