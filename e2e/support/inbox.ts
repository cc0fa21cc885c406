import { expect, type Locator, type Page } from "@playwright/test";

export const deploy = (name: string | number) => ({ title: `Deploy ${name}`, effects: ["production"] });

export function card(page: Page): Locator {
  return page.getByRole("article", { name: "Decision" });
}

export function rows(page: Page): Locator {
  return page.getByRole("list", { name: "Waiting" }).getByRole("link");
}

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** Waits until the open card shows this text and takes keys. A card ignores them just after it appears or changes. */
export async function cardReady(page: Page, text: string | RegExp = ""): Promise<void> {
  const answerable = card(page).getByRole("group", { name: "Answer", exact: true }).filter({ hasText: text });
  await expect(answerable).toHaveAttribute("aria-disabled", "false");
}

export async function openCard(page: Page, { id }: { id: string }): Promise<void> {
  await page.goto(`/d/${id}`);
  await cardReady(page);
}
