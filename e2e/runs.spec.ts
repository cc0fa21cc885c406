import { shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { card, openCard } from "./support/inbox";

const TEXT = "import shutil\n\nfolder = '/srv/uploads'\nprint('Tidying')\nshutil.rmtree(folder)\n";

test("a script's card shows its text, and marks the line at fault", async ({ page, agent }) => {
  const action = { tool: "Write", input: { file_path: "/srv/shop/tidy.py", content: TEXT }, cwd: "/srv/shop" };
  const { id } = await agent.ask({ action, runId: "tidy" });
  await agent.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" });
  await openCard(page, await agent.ask({ ...shell("python3 tidy.py"), runId: "tidy" }));

  const script = card(page).getByRole("group", { name: "Script" });
  await expect(script).toContainText("/srv/shop/tidy.py, as this run wrote it");
  await expect(script.locator("pre")).toHaveText(TEXT);
  await expect(script.locator("mark")).toHaveText("shutil.rmtree(folder)");
  await expect(card(page).getByRole("note", { name: "Why" })).toContainText("Deletes /srv/uploads");
  await expectAccessible(page);
});

test("a push's card shows where it goes, and its commits", async ({ page, agent }) => {
  const subjects = ["Round the total once, at the end", "Test <b>totals</b> with a discount"];
  const commits = subjects.map((subject, at) => ({ id: `${at}f3c9a17be204`, subject }));
  const sends = { address: "git@example.com:acme/shop.git", branch: "main", defaultBranch: "main", commits };
  const given = [{ about: "push", path: "/srv/shop", sends: { ...sends, ahead: 3, behind: 0 } }];
  await openCard(page, await agent.ask({ ...shell("git commit -am 'Fix a typo' && git push"), facts: { given } }));

  const push = card(page).getByRole("group", { name: "Commits" });
  await expect(push).toContainText("3 commits for main at git@example.com:acme/shop.git");
  await expect(push).toContainText("Default branch");
  await expect(push.getByRole("listitem")).toContainText(subjects);
  await expect(push).toContainText("And 1 earlier commit. Whatever this action commits first is sent too.");
  await expectAccessible(page);
});
