import { expect, type Page } from "@playwright/test";
import { field, openWay } from "./offers";
import { answer, button, file, link } from "./steps";

/** Drops some files on the start screen, and goes on to the request. Each of them is a catalog, unless it is named as a list. */
export async function openForm(page: Page, files: Record<string, string | Buffer>, lists: string[] = []) {
  await openWay(page, "Drop files");
  await page.getByLabel("Drop files here").setInputFiles(Object.entries(files).map(([name, text]) => file(name, text)));
  for (const name of Object.keys(files)) {
    const added = lists.includes(name)
      ? page.getByRole("region", { name: "What you need" })
      : page.getByRole("article", { name, exact: true });
    await expect(added).toBeVisible();
  }
  await link(page, /^Next/).click();
  await expect(page.getByLabel("Budget")).toBeVisible();
}

export const item = (page: Page, position: number) => field(page, `Item ${position}`);
export const offer = (page: Page, name: string | RegExp) => page.getByRole("checkbox", { name });

/** Presses Rehearse once the catalogs have been read, before which it ignores a press. */
export async function rehearse(page: Page) {
  await expect(button(page, "Rehearse")).not.toHaveAttribute("aria-disabled");
  await button(page, "Rehearse").click();
}

/** Rehearses, and returns the request as the run has kept it. */
export async function rehearsed(page: Page) {
  await rehearse(page);
  await expect(answer(page)).toBeVisible();
  const kept = await page.request.post(`/api${new URL(page.url()).pathname}/reopen`);
  return (await kept.json()).request;
}

/** Fills a supplier's terms, by their labels. */
export async function giveTerms(page: Page, supplier: string, terms: Record<string, string>) {
  const fields = page.getByRole("group", { name: supplier, exact: true, includeHidden: true });
  await fields.waitFor({ state: "attached" });
  if (await fields.isHidden()) await page.locator("details", { has: fields }).locator("summary").click();
  for (const [label, value] of Object.entries(terms)) await fields.getByLabel(label, { exact: true }).fill(value);
}
