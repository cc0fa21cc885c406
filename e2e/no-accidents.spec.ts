import { ApiClient, shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expire, EXPIRING, MOVABLE_CLOCK } from "./support/expiry";
import { expect, PHONE, test } from "./support/fixtures";
import { button, card, cardReady, deploy, openAndStopTime, openCard, rows, showAsItWas } from "./support/inbox";

test.describe("at the deadline", () => {
  test.use({ serverEnv: MOVABLE_CLOCK });

  test("a card expires on screen and leaves the list", async ({ page, agent, server }) => {
    const decision = await agent.ask({ ...deploy("checkout"), ...EXPIRING });
    await openCard(page, decision);
    await expire(server, agent, decision);
    await expect(card(page)).toContainText("Expired unanswered");
    await expect(button(page, "Yes")).toBeHidden();
    await expect(rows(page)).toHaveCount(0);
    await expectAccessible(page);
  });

  test("Yes on a card that has just expired: screen, agent and record all say expired", async ({
    page,
    agent,
    admin,
    server,
  }) => {
    const decision = await agent.ask({ ...deploy("checkout"), ...EXPIRING });
    await showAsItWas(page, decision);
    await expire(server, agent, decision);
    await button(page, "Yes").click();

    await expect(page.getByText("Your answer was not recorded. Expired unanswered.")).toBeVisible();
    await expect(card(page)).toContainText("Expired unanswered");
    expect((await agent.decision(decision)).status).toBe("expired");
    const { steps } = await admin.ok("GET", `/decisions/${decision.id}/replay`);
    expect(steps.at(-1).event.type).toBe("decision.expired");
  });
});

test("a card that Sayso withdraws says why", async ({ page, admin, server }) => {
  const { id, key } = await admin.ok("POST", "/keys", { agent: "night-bot" });
  await openCard(page, await new ApiClient(server.url, key).ask(deploy("checkout")));
  await admin.ok("DELETE", `/keys/${id}`);
  await expect(card(page).getByRole("status")).toContainText(/Withdrawn by (?!the agent).*revoked/s);
});

test("of two browsers that race, one wins and the other is told who", async ({ page, agent, pageOf }) => {
  const decision = await agent.ask(deploy("checkout"));
  const rival = await pageOf("approver", "Second Approver");
  await Promise.all([showAsItWas(page, decision), showAsItWas(rival, decision)]);
  await Promise.all([button(page, "Yes").click(), button(rival, "No").click()]);

  const { status, result } = await agent.decision(decision, 30);
  const loser = status === "approved" ? rival : page;
  const ending = `${status === "approved" ? "Approved" : "Denied"} by ${result.decidedBy[0].name}`;
  await expect(loser.getByText(`Your answer was not recorded. ${ending}.`)).toBeVisible();
  await expect(card(loser)).toContainText(ending);
});

test("a restart loses nothing, and an answer that failed meanwhile is not sent later", async ({
  page,
  agent,
  server,
}) => {
  const decision = await agent.ask(deploy("checkout"));
  await openCard(page, decision);
  await server.stop("SIGKILL");
  await expect(page.getByText("Offline.")).toBeVisible();
  await button(page, "Yes").click();
  await expect(card(page).getByRole("alert")).toContainText("cannot be reached");
  await expectAccessible(page);

  await server.start();
  await agent.ask(deploy("billing"));
  await expect(rows(page)).toHaveCount(2);
  await expect(page.getByText("Offline.")).toBeHidden();
  expect((await agent.decision(decision)).status).toBe("pending");
  await button(page, "Yes").click();
  expect((await agent.decision(decision, 30)).status).toBe("approved");
});

test("invisible characters are drawn, and the stored text is unchanged", async ({ page, agent }) => {
  const command = "frobnicate\u200b --to \u202egnp.exe \u001b[2K";
  const decision = await agent.ask({ ...shell(command), details: "Quite &#x202E;safe" });
  await openCard(page, decision);
  await expect(page.getByRole("group", { name: "Action" })).toContainText(
    "frobnicateU+200B --to U+202Egnp.exe U+001B[2K",
  );
  await expect(card(page)).toContainText("Quite ‹U+202E›safe");
  expect(await page.getByRole("main").innerText()).not.toMatch(/[\u200b\u202e]/);
  expect((await agent.decision(decision)).action.input.command).toBe(command);
});

test("details are Markdown that can load and run nothing", async ({ page, agent, server }) => {
  const details = `**Bold** <img src=x onerror=alert(1)> [run](javascript:alert(1)) ![chart](${server.url}/chart.png)`;
  await openCard(page, await agent.ask({ ...deploy("checkout"), details }));
  await expect(card(page).locator("strong")).toHaveText("Bold");
  await expect(card(page)).toContainText("<img src=x onerror=alert(1)>");
  await expect(card(page).locator("img, a[href^=javascript]")).toHaveCount(0);
});

test("an address that poses as another site's is followed by its true host", async ({ page, agent }) => {
  await openCard(page, await agent.ask({ ...deploy("checkout"), details: "<https://docs.example.com@example.org/>" }));
  await expect(card(page)).toContainText("(example.org)");
});

test("a file edit is a diff", async ({ page, agent }) => {
  const input = { file_path: "/etc/hosts", old_string: "keep\nold\n", new_string: "keep\nnew\n", replace_all: true };
  await openCard(page, await agent.ask({ action: { tool: "Edit", input }, ask: "always" }));
  await expect(card(page).locator("del")).toHaveText("old");
  await expect(card(page).locator("ins")).toHaveText("new");
  await expect(page.getByRole("group", { name: "Action" })).toContainText("replace_alltrue");
  await expectAccessible(page);
});

test("a changed secret is a changed line, and the card explains the mask", async ({ page, agent }) => {
  const [old_string, new_string] = ["Winter2025abc", "Summer2026abc"].map((value) => `DB_PASSWORD=${value}\n`);
  const action = { tool: "Edit", input: { file_path: ".env", old_string, new_string } };
  await openCard(page, await agent.ask({ action, ask: "always" }));
  await expect(card(page).locator("del, ins")).toHaveText(["DB_PASSWORD=[masked]", "DB_PASSWORD=[masked]"]);
  await expect(card(page)).toContainText("The agent uses the real value.");
  expect(await page.content()).not.toMatch(/Winter2025|Summer2026/);
  await expectAccessible(page);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("harm at the end of 5,000 characters is in view without scrolling, and so are the buttons", async ({
    page,
    agent,
  }) => {
    await openCard(page, await agent.ask(shell(`echo ${"harmless ".repeat(555)}&& rm -rf /var/lib/postgresql`)));
    await expect(card(page).locator("mark", { hasText: "/var/lib/postgresql" }).first()).toBeInViewport({ ratio: 1 });
    await expect(button(page, "No")).toBeInViewport({ ratio: 1 });
  });

  test("a double tap on a sheet's Cancel does not press the Yes beneath it", async ({ page, agent }) => {
    const decision = await agent.ask(deploy("checkout"));
    await openAndStopTime(page, decision);
    await button(page, "Deny with a note").tap();
    // A tap on Cancel straight away would itself be the second half of a double tap.
    await page.getByRole("textbox", { name: "Note" }).tap();
    await button(page, "Cancel").tap();
    await button(page, "Yes").tap({ force: true });
    expect((await agent.decision(decision, 1)).status).toBe("pending");

    await page.clock.resume();
    await button(page, "Yes").tap();
    expect((await agent.decision(decision, 30)).status).toBe("approved");
  });
});

test("a withdrawn card leaves the list, and the next one does not take its place under the keys", async ({
  page,
  agent,
}) => {
  const [withdrawn, next] = [await agent.ask(deploy("checkout")), await agent.ask(deploy("billing"))];
  await openCard(page, withdrawn);
  await agent.ok("POST", `/decisions/${withdrawn.id}/cancel`, {});
  await expect(rows(page)).toHaveText([/Deploy billing/]);
  await expect(card(page)).toContainText("Withdrawn by the agent");
  await page.keyboard.press("1");
  expect((await agent.decision(next, 2)).status).toBe("pending");
  await page.keyboard.press("j");
  await cardReady(page, "Deploy billing");
});

test("an arrival moves neither the selection nor the focus of someone who is typing", async ({ page, agent }) => {
  const first = await agent.ask(deploy("checkout"));
  await page.goto("/");
  await cardReady(page);
  await page.keyboard.type("mTry ");
  const second = await agent.ask(deploy("billing"));
  await expect(rows(page)).toHaveText([/checkout/, /billing/]);
  await page.keyboard.type("1 more");
  await expect(page.getByLabel("Note for the agent")).toHaveValue("Try 1 more");
  await expect(rows(page).first()).toHaveAttribute("aria-current", "true");
  for (const decision of [first, second]) expect((await agent.decision(decision)).status).toBe("pending");
});

test("a held key answers one card and no more", async ({ page, agent }) => {
  const [first, second] = [await agent.ask(deploy("checkout")), await agent.ask(deploy("billing"))];
  await openCard(page, first);
  await page.keyboard.down("1");
  await cardReady(page, "Deploy billing");
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("1");
  await page.keyboard.up("1");
  expect((await agent.decision(first)).status).toBe("approved");
  expect((await agent.decision(second, 2)).status).toBe("pending");
});

test("a card that has just appeared ignores keys and clicks until typing has paused", async ({ page, agent }) => {
  const [first, second] = [await agent.ask(deploy("checkout")), await agent.ask(deploy("billing"))];
  await openAndStopTime(page, first);
  await page.keyboard.press("j");
  await expect(card(page)).toContainText("Deploy billing");
  for (let press = 0; press < 5; press++) {
    await page.clock.runFor(300);
    await page.keyboard.press("1");
  }
  await button(page, "Yes").click({ force: true });
  await page.clock.runFor(5000);
  expect((await agent.decision(second, 1)).status).toBe("pending");

  await page.clock.resume();
  await cardReady(page);
  await page.keyboard.press("1");
  expect((await agent.decision(second, 30)).status).toBe("approved");
});

test("a command typed into the wrong window answers nothing", async ({ page, agent }) => {
  const decision = await agent.ask(deploy("checkout"));
  await openAndStopTime(page, decision);
  await page.keyboard.type("ls -1\n");
  await page.clock.runFor(5000);
  expect((await agent.decision(decision, 1)).status).toBe("pending");
});

test("a card in a tab that has just come to the front takes no key yet", async ({ page, agent }) => {
  const decision = await agent.ask(deploy("checkout"));
  await openAndStopTime(page, decision);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.keyboard.press("1");
  await page.clock.runFor(5000);
  expect((await agent.decision(decision, 1)).status).toBe("pending");
});

test("G then A goes to the audit and accepts nothing, with Caps Lock too", async ({ page, agent }) => {
  const question = { id: "region", title: "Which region?", options: ["eu", "us"], suggestion: "eu", confidence: 65 };
  const decision = await agent.ask({ questions: [question] });
  await openCard(page, decision);
  await page.keyboard.press("G");
  await page.keyboard.press("A");
  expect((await agent.decision(decision, 2)).status).toBe("pending");
  await expect(page).toHaveURL("/audit");
});
