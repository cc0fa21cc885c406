import type { Page } from "@playwright/test";
import { TestProvider } from "../test/support/sign-on";
import { expectAccessible } from "./support/accessibility";
import { ADMIN, expect, test as base } from "./support/fixtures";
import { button, cardReady, deploy } from "./support/inbox";

const test = base.extend<{ provider: TestProvider }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await new TestProvider().start();
    await use(provider);
    await provider.stop();
  },
  serverEnv: ({ provider }, use) => use(provider.env),
});

async function logInAs(page: Page, subject: string) {
  await page.getByLabel("Subject").fill(subject);
  await button(page, "Continue").click();
}

test("people sign on and land where they were going, the invited join, and others are told why not", async ({
  page,
  context,
  server,
  provider,
  admin,
  agent,
}) => {
  provider.serve(server.url);
  provider.people.set("admin", { email: ADMIN.email.toUpperCase(), email_verified: true });
  provider.people.set("new", { email: "new@example.com", email_verified: true, name: "New Person" });
  const signOn = page.getByRole("link", { name: "Sign in with single sign-on" });
  const alert = page.getByRole("main").getByRole("alert");
  const { id } = await agent.ask(deploy("the shop"));

  await context.clearCookies();
  await page.goto(`/d/${id}`);
  provider.isDown = true;
  await signOn.click();
  await expect(alert).toContainText("provider cannot be reached");
  provider.isDown = false;
  await signOn.click();
  await logInAs(page, "new");
  await expect(alert).toHaveText("Your email address has no account here. Ask an admin for an invitation.");
  await expectAccessible(page);

  await context.clearCookies();
  await signOn.click();
  await logInAs(page, "admin");
  await expect(page).toHaveURL(`/d/${id}`);
  await cardReady(page);

  await test.step("a draft outlasts signing on again", async () => {
    await page.keyboard.press("m");
    await page.getByLabel("Note for the agent").fill("Half a thought");
    await context.clearCookies();
    await agent.ask(deploy("another"));
    const [tab] = await Promise.all([context.waitForEvent("page"), signOn.click()]);
    await logInAs(tab, "admin");
    await expect(page.getByLabel("Note for the agent")).toHaveValue("Half a thought");
    await tab.close();
  });

  const { url } = await admin.ok("POST", "/invitations", { email: "new@example.com", role: "approver" });
  const joining = await context.newPage();
  await page.close();
  await context.clearCookies();
  await joining.goto(url);
  await joining.getByRole("link", { name: "Join with single sign-on" }).click();
  await logInAs(joining, "new");
  await expect(joining).toHaveTitle(/^\(2\)/);
  await joining.goto("/settings/account");
  await expect(joining.getByRole("listitem").filter({ hasText: "new@example.com" })).toContainText(
    /Approver.*Single sign-on/,
  );
  await expect(button(joining, "Change password")).toBeHidden();
});
