import type { Page } from "@playwright/test";
import { ApiClient } from "../test/support/client";
import { labels, menuSkill } from "../test/support/skills";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { button } from "./support/inbox";

const SIZE = menuSkill({ size: ["small", "large"] }).schema;
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const preview = (page: Page) => page.getByRole("region", { name: "Preview" });
const rows = (page: Page) => page.getByRole("list", { name: "Skills" }).getByRole("link");
const confirm = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name }).click();

test("a pasted schema sheds the example, is kept wherever one goes, and is registered", async ({ page, agent }) => {
  await page.goto("/skills");
  await button(page, "Try one in the playground").click();
  await expect(preview(page)).toContainText("MULTI_STAGE_CONFIRM");
  await expectAccessible(page);

  const schema = field(page, "Schema");
  await schema.fill('{\n"properties": ');
  await expect(page.getByText("This is not JSON. Line 2")).toBeVisible();
  await schema.fill('{"properties": {"size": {"enum": []}}}');
  await expect(preview(page).getByRole("alert")).toContainText("schema.properties.size");
  await expect(schema).toBeFocused();
  await expect(field(page, "Values")).toHaveValue("");
  await expect(field(page, "Name")).toHaveValue("");
  await expect(page.getByRole("checkbox", { name: "external" })).not.toBeChecked();
  await page.getByRole("checkbox", { name: "read" }).check();
  await field(page, "Name").fill("Images/Resize");
  await schema.fill('{"properties": {"tag": {"type": "string", "pattern": "^[A-Z]+$"}}, "required": ["tag"]}');
  await preview(page).getByRole("textbox", { name: "Tag" }).fill("BIG");
  await page.keyboard.press("Enter");
  await expect(preview(page)).toContainText('"tag": "BIG"');
  await schema.fill(JSON.stringify(SIZE));

  await field(page, "Draft").selectOption({ label: "Sources that disagree" });
  await expect(preview(page)).toContainText("Frankfurt");
  await page.getByRole("link", { name: /^Inbox/ }).click();
  await page.getByRole("link", { name: "Skills" }).click();
  await page.getByRole("tab", { name: "Playground" }).click();
  await expect(schema).toHaveValue(JSON.stringify(SIZE));
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("small");
  await field(page, "What the user said").fill("Make it large");
  await expect(preview(page)).toContainText(/suggested/i);
  await preview(page).getByRole("listitem").getByRole("button", { name: /small/ }).click();
  await expect(preview(page)).toContainText('"size": "small"');

  await button(page, "Register as a skill").click();
  await field(page, "For").selectOption("Every project");
  await confirm(page, "Register");
  await expect(page.getByRole("article", { name: "images.resize" })).toContainText("Every project");
  expect((await agent.ask({ skill: "images.resize", values: { size: "small" } })).status).toBe("approved");

  await page.getByRole("tab", { name: "Playground" }).click();
  await button(page, "Discard").click();
  await confirm(page, "Discard");
  await expect(schema).toHaveValue(/replicas/);
});

test("a project's skill is edited, restored, shadowed, retired and brought back", async ({
  page,
  server,
  admin,
  agent,
  pageOf,
}) => {
  const shop = new ApiClient(server.url, (await admin.ok("POST", "/keys", { agent: "shop-bot", project: "shop" })).key);
  await agent.ok("PUT", "/skills/deploy", menuSkill({ region: ["eu", "us"] }));
  await shop.ok("PUT", "/skills/deploy", menuSkill({ region: ["north", "south"] }, ["production"]));
  await page.goto("/skills");
  await rows(page).filter({ hasText: "Project shop" }).click();
  await page.getByRole("link", { name: "Try or edit" }).click();
  await expect(preview(page)).toContainText("north");
  await field(page, "Schema").fill(JSON.stringify(SIZE));
  await page.getByRole("checkbox", { name: "production" }).uncheck();
  await button(page, "Register as a skill").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/Replaces version 1 by shop-bot.*no longer declares the effect production/s);
  await field(page, "For").selectOption("Every project");
  await expect(dialog).toContainText("Shadows the skill that an agent registered in the projects default and shop");
  await field(page, "For").selectOption("Only shop");
  await expectAccessible(page);
  await confirm(page, "Register");

  const version = (number: number) => page.getByRole("listitem", { name: `Version ${number}` });
  await expect(version(2)).toContainText("Added size. Removed region and the effect production.");
  await expect(version(2).getByRole("insertion").filter({ hasText: "small" })).toBeVisible();
  expect(labels(await agent.ask({ skill: "deploy" }))).toEqual(["eu", "us"]);
  await page.reload();
  await version(1).getByRole("button", { name: "Restore" }).click();
  await expect(dialog).toContainText("Replaces version 2");
  await admin.ok("PUT", "/skills/deploy?project=shop", menuSkill({ size: ["tiny", "huge"] }));
  await confirm(page, "Restore as a new version");
  await expect(dialog.getByRole("alert")).toContainText("registered version 3 of deploy meanwhile");
  await expect(dialog).toContainText("Replaces version 3");
  await confirm(page, "Restore as a new version");
  await expect(version(4)).toContainText("Added region and the effect production.");
  await expectAccessible(page);

  const theirs = await pageOf("approver");
  await theirs.goto("/skills?skill=shop/deploy");
  await theirs.getByRole("listitem", { name: "Version 2" }).getByRole("link", { name: "Try it" }).click();
  await expect(preview(theirs)).toContainText("Size?");
  await theirs.goBack();
  await expect(theirs.getByRole("article")).toContainText("Version 4");
  await expect(theirs.getByRole("button", { name: /Retire|Restore|Register|Add/ })).toHaveCount(0);

  await admin.ok("PUT", "/skills/deploy", menuSkill({ region: ["here", "there"] }));
  await expect(rows(page).filter({ hasText: "Shadowed" })).toContainText("Project default");
  await rows(page).filter({ hasText: "Every project" }).click();
  await expect(page).toHaveURL(/skill=deploy/);
  await button(page, "Retire").click();
  await expect(dialog).toContainText("It shadows the skill that an agent registered in the project default.");
  await confirm(page, "Retire");
  await expect(rows(page).filter({ hasText: "Retired" })).toHaveCount(2);
  expect((await agent.post("/decisions", { skill: "deploy" })).body.detail).toContain("Test Admin retired");
  await button(page, "Bring back").click();
  await confirm(page, "Bring back");
  await expect(rows(page).filter({ hasText: "Retired" })).toHaveCount(1);
  expect(labels(await agent.ask({ skill: "deploy" }))).toEqual(["here", "there"]);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("some tools of a list in a UTF-16 file are registered", async ({ page, agent }) => {
    const tools = [
      {
        name: "Files/Resize",
        description: "Ändert die Größe",
        inputSchema: SIZE,
        annotations: { destructiveHint: true },
      },
      { name: "broken", inputSchema: { properties: { size: { enum: [] } } } },
      { name: "crop", inputSchema: SIZE },
      { name: "unwanted", inputSchema: SIZE },
    ];
    const text = `\uFEFF${JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools } })}\r\n`;
    await page.goto("/skills?tab=playground");
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "tools.json", mimeType: "application/json", buffer: Buffer.from(text, "utf16le") });
    await button(page, "Try crop").tap();
    await expect(preview(page)).toContainText("Size?");
    await expect(field(page, "Name")).toHaveValue("crop");

    await field(page, "Draft").selectOption({ label: "Tools: Files/Resize, broken, crop" });
    await button(page, "Select all").click();
    await page.getByRole("checkbox", { name: "unwanted" }).uncheck();
    await expectAccessible(page);
    await button(page, "Register 3 skills").click();
    await field(page, "For").selectOption("Only default");
    await confirm(page, "Register");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Registered 2 of 3. broken: schema.");
    await confirm(page, "Cancel");

    await page.getByRole("tab", { name: "Registered" }).tap();
    await expect(rows(page)).toHaveCount(2);
    await page.getByRole("searchbox").fill("größe");
    await expect(rows(page)).toHaveCount(1);
    await rows(page).tap();
    await expect(page.getByRole("article", { name: "files.resize" })).toContainText("destructive");
    await expectAccessible(page);
    expect(labels(await agent.ask({ skill: "files.resize" }))).toEqual(["small", "large"]);
  });
});
