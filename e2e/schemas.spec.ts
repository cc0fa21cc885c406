import { z } from "zod";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { button, card, cardReady, openCard, rows } from "./support/inbox";

const Release = z.object({
  files: z.array(z.object({ path: z.string(), mode: z.enum(["text", "binary"]), owner: z.email().optional() })).min(1),
  limits: z.record(z.string(), z.int()),
  notify: z.discriminatedUnion("via", [
    z.object({ via: z.literal("mail"), to: z.email() }),
    z.object({ via: z.literal("pager"), level: z.int() }),
  ]),
  startsAt: z.iso.datetime(),
  day: z.iso.date(),
  extra: z.any(),
});
const request = { title: "Plan the release", effects: ["production"], schema: z.toJSONSchema(Release) };

test.use({ timezoneId: "Europe/Berlin" });

test("rows, keys, kinds and dates are filled in, outlive a look elsewhere, and read well on the gate", async ({
  page,
  agent,
}) => {
  const decision = await agent.ask(request);
  await agent.ask({ title: "Deploy billing", effects: ["production"] });
  await openCard(page, decision);
  const field = (name: string) => card(page).getByLabel(name, { exact: true });
  const row = (at: number) => page.getByRole("group", { name: "Files?" }).getByRole("group", { name: `Row ${at}` });

  await row(1).getByLabel("Path").fill("wrong.md");
  for (const path of ["README.md", "logo.png"]) {
    await button(page, "Add a row to Files?").click();
    await page.keyboard.type(path);
  }
  await page.getByRole("group", { name: "Files?" }).getByRole("button", { name: "Remove row 1" }).click();
  await row(1).getByLabel("Mode").selectOption("text");
  await field("Key 1").fill("cpu");
  await field("Value 1").fill("2");
  await field("Kind of Notify?").selectOption("mail");
  await field("To").fill("ops@example.com");
  await field("Starts at?").and(page.locator("input")).fill("2027-07-01T09:30");
  await expect(card(page)).toContainText("Your time: Europe/Berlin, UTC+02:00");
  await field("Day?").and(page.locator("input")).fill("2027-07-02");
  await field("Extra?").and(page.locator("textarea")).fill('{"tags": ["007"]}');

  await button(page, /^Send/).click();
  await expect(card(page).getByRole("alert")).toHaveText("Row 2 › Mode needs an answer.");
  await expect(row(2).getByLabel("Mode")).toBeFocused();
  await expect(row(2).getByLabel("Mode")).toHaveAccessibleDescription("This needs an answer.");
  await expectAccessible(page);

  await rows(page).filter({ hasText: "billing" }).click();
  await expect(rows(page).filter({ hasText: "Plan the" })).toContainText("Draft");
  await rows(page).filter({ hasText: "Plan the" }).click();
  await cardReady(page, "Send");
  await row(2).getByLabel("Mode").selectOption("binary");
  await button(page, /^Send/).click();
  await cardReady(page, "Go ahead?");
  await expect(card(page).locator("dd ol").first().locator("> li")).toHaveText([
    /path.*README.md.*mode.*text/,
    /logo.png/,
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: /Yes/ }).first().click();
  expect((await agent.decision(decision, 30)).result.parameters).toEqual({
    files: [
      { path: "README.md", mode: "text" },
      { path: "logo.png", mode: "binary" },
    ],
    limits: { cpu: 2 },
    notify: { via: "mail", to: "ops@example.com" },
    startsAt: "2027-07-01T07:30:00Z",
    day: "2027-07-02",
    extra: { tags: ["007"] },
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a list with a fault is corrected in place, and the rest goes back as it came", async ({ page, agent }) => {
    const files = [
      { path: " a.md\n", mode: "text" },
      { path: "b.md", mode: "text", owner: "nobody" },
    ];
    const schema = z.toJSONSchema(Release.pick({ files: true }));
    const decision = await agent.ask({ title: "Name the files", schema, values: { files } });
    await openCard(page, decision);
    const owner = page.getByRole("group", { name: "Row 2" }).getByLabel("Owner");
    await expect(owner).toHaveValue("nobody");
    await expect(owner).toHaveAccessibleDescription("This must be an email address.");
    await expectAccessible(page);
    await owner.fill("ada@example.com");
    await button(page, /^Send/).tap();
    await cardReady(page, "Go ahead?");
    await button(page, /^Yes/).first().tap();
    expect((await agent.decision(decision, 30)).result.parameters).toEqual({
      files: [files[0], { ...files[1], owner: "ada@example.com" }],
    });
  });
});
