import type { Page } from "@playwright/test";
import { inspect } from "./support/inspect";
import { card, field, nextLink, priceList, rehearseStored, store, storedNames, storedText } from "./support/offers";
import { acceptButton, answer, button, link, region } from "./support/steps";
import { expect, test } from "./support/test";

const editor = (page: Page) => page.getByLabel("The file's text");
const save = (page: Page) => button(page, "Save as a new revision").click();
const stored = async (page: Page) => (await storedText(page, "prices.csv")).replaceAll("\r", "");

test.beforeEach(async ({ page }) => {
  await store(page, "prices.csv", priceList(100));
  await page.goto("/catalog?name=prices.csv&edit=1");
});

test("a stale editor overwrites no other tab's price, and loses no edit", async ({ page }) => {
  await editor(page).fill(priceList(95));
  await store(page, "prices.csv", priceList(100, 25));
  await save(page);
  await expect(page.getByRole("alert")).toContainText(/saved revision 2 while you were editing.*Is now: mat,25/);
  await expect(editor(page)).toHaveValue(priceList(95));
  expect(await stored(page)).toBe(priceList(100, 25));
  await inspect(page, "overtaken");
  await button(page, "Keep both changes").click();
  await expect(page.getByText("Saved as revision 3.")).toBeVisible();
  expect(await stored(page)).toBe(priceList(95, 25));
});

test("two changes to one price are settled by the person", async ({ page }) => {
  await editor(page).fill(priceList(95));
  await store(page, "prices.csv", priceList(90));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Is now: tent,90");
  await expect(button(page, "Keep both changes")).toHaveCount(0);
  await button(page, "Save mine in place of theirs").click();
  await expect(page.getByText("Saved as revision 3.")).toBeVisible();
  expect(await stored(page)).toBe(priceList(95));
});

test("an edit is not dropped on the way to the request", async ({ page }) => {
  await editor(page).fill(priceList(95));
  await button(page, "Use in a request").click();
  await expect(page).toHaveURL("/request");
  expect(await stored(page)).toBe(priceList(95));

  await link(page, "Start").click();
  await link(card(page, "prices.csv"), "Edit").click();
  await editor(page).fill(priceList(80));
  await page.goBack();
  await nextLink(page).click();
  await expect(card(page, "prices.csv").locator(":focus")).toContainText("Your edit of prices.csv is not saved.");
  await button(page, "Save the edit").click();
  await expect(button(page, "Save the edit")).toHaveCount(0);
  await nextLink(page).click();
  await expect(page).toHaveURL("/request");
  expect(await stored(page)).toBe(priceList(80));
});

test("a renamed catalog keeps its revisions, its supplier, its runs and its place in the request", async ({ page }) => {
  await store(page, "prices.csv", priceList(99));
  const run = await rehearseStored(page, ["tent"]);
  await store(page, "taken", priceList(1));
  await button(page, "Use in a request").click();
  await expect(page).toHaveURL("/request");
  await page.goBack();
  await button(page, "Rename").click();
  const name = field(page, "The catalog's name");
  await name.fill("taken");
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription(/Another catalog is named "taken"/);
  await name.fill("Camping gear");
  await name.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Camping gear");
  await expect(region(page, "Revisions").getByRole("listitem")).toHaveCount(2);
  expect(await storedNames(page)).toEqual(["Camping gear", "taken"]);
  await link(page, "Start").click();
  await expect(card(page, "Camping gear")).toContainText("Read 2 offers from prices");
  await page.goto(run);
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
});

test("a supplier's name can be changed, and what was said of it follows", async ({ page }) => {
  await store(page, "prices.csv", "item,price,currency,delivery\ntent,100,USD,2 days\n");
  await page.goto("/");
  await button(page, "prices.csv").click();
  await field(page, "Shipping from prices").fill("7");
  await button(page, "Supplier, currency and formats").click();
  await field(page, "Supplier's name").fill("Trailhead");
  await field(page, "Supplier's name").press("Enter");
  await expect(card(page, "prices.csv")).toContainText("Read 1 offer from Trailhead");
  await inspect(page, "supplier");
  await expect(field(page, "Shipping from Trailhead")).toHaveValue("7");
});
