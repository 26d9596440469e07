import { expect, type Page } from "@playwright/test";
import { answer, button, file, link } from "./steps";

/** Drops some files on the start screen, and goes on to the request. Each of them is a catalog, unless it is named as a list. */
export async function openForm(page: Page, files: Record<string, string | Buffer>, lists: string[] = []) {
  await page.goto("/");
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(Object.entries(files).map(([name, text]) => file(name, text)));
  for (const name of Object.keys(files)) {
    const added = lists.includes(name) ? page.getByText(name).first() : page.getByRole("article", { name });
    await expect(added).toBeVisible();
  }
  await link(page, /^Next/).click();
  await expect(page.getByLabel("Budget")).toBeVisible();
}

export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const item = (page: Page, position: number) => field(page, `Item ${position}`);
export const group = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
export const offer = (page: Page, name: string | RegExp) => page.getByRole("checkbox", { name });

/** Presses Rehearse once the catalogs have been read, before which it ignores a press. */
export async function rehearse(page: Page) {
  await expect(button(page, "Rehearse")).not.toHaveAttribute("aria-disabled");
  await button(page, "Rehearse").click();
}

/** Rehearses, and returns the request that was sent once its report is on show. */
export async function rehearsed(page: Page) {
  const [sent] = await Promise.all([page.waitForRequest("**/api/jobs"), rehearse(page)]);
  await expect(answer(page)).toBeVisible();
  return sent.postDataJSON().rehearse.request;
}

/** Fills a supplier's terms, by their labels. */
export async function giveTerms(page: Page, supplier: string, terms: Record<string, string>) {
  const fields = page.getByRole("group", { name: supplier, exact: true, includeHidden: true });
  await fields.waitFor({ state: "attached" });
  if (await fields.isHidden()) await page.locator("details", { has: fields }).locator("summary").click();
  for (const [label, value] of Object.entries(terms)) await fields.getByLabel(label, { exact: true }).fill(value);
}
