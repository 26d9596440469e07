import { inspect } from "./support/inspect";
import { acceptButton, answer, button, download, link, region, startRun } from "./support/steps";
import { expect, test } from "./support/test";

const header = "supplier,item,title,price,currency,shipping,delivery";
const wordy = "Extraordinarily-Long-Name-Without-Any-Break and a good many more words that a shop might put in one";

test("many plans are shown a few at a time", async ({ page }) => {
  const plans = Array.from({ length: 8 }, (_, i) => `Outdoor Warehouse ${i + 1}`);
  const rows = plans.map((supplier, i) => `${supplier},tent,,${100 + i},USD,5,24h`);
  await page.goto(await startRun(page, [header, ...rows].join("\n"), { plans, stress: 2 }));
  await expect(page.getByRole("radio")).toHaveCount(5);
  await expect(page.getByRole("table").getByRole("link", { name: /^Open/ })).toHaveCount(0);
  await inspect(page, "many-plans");
  await button(page, "More plans").click();
  await page
    .getByRole("table")
    .getByRole("link", { name: /Warehouse 7; Nothing goes wrong/ })
    .click();
  await link(page, "The report").click();
  await expect(page.getByRole("columnheader")).toHaveText([/What if/, /6$/, /7$/, /8$/]);
  await page.getByRole("radio", { name: "Outdoor Warehouse 8" }).check();
  await expect(acceptButton(page)).toContainText("Outdoor Warehouse 8");
  await page.reload();
  await expect(page.getByRole("radio", { name: "Outdoor Warehouse 8" })).toBeChecked();
});

test("a run that is too large offers what would fit, and its request to change", async ({ page }) => {
  const items = Array.from({ length: 280 }, (_, i) => `part-${i}`);
  const rows = items.map((item) => `A,${item},,1,USD,5,24h`);
  await page.goto(
    await startRun(page, [header, ...rows].join("\n"), { items, budget: "900 USD", plans: ["A"], stress: 2 }),
  );
  await expect(page.getByRole("alert")).toContainText("This run is too large");
  await expect(button(page, "Rehearse again")).toHaveCount(0);
  await inspect(page, "too-large");
  await link(page, "Change the request").click();
  await expect(page.getByLabel("Budget")).toHaveValue(/^900/);
  await page.goBack();
  await button(page, /^Try one mishap at a time/).click();
  await expect(answer(page)).toContainText("Buy from A");
});

test("the brief of a long plan prints every line", async ({ page }) => {
  const items = Array.from({ length: 60 }, (_, i) => `part-${i}`);
  const rows = items.map((item, i) => `Supplier ${i % 10} ${wordy.slice(0, 43)},${item},${i} ${wordy},12.34,USD,5,24h`);
  const conditions = ["lost_reply", "lost_request", "throttled", "late_delivery"];
  await page.goto(
    await startRun(page, [header, ...rows].join("\n"), { title: wordy, items, conditions, budget: "5000 USD" }),
  );
  await expect(acceptButton(page)).toBeVisible();
  await inspect(page, "long-report");
  await acceptButton(page).click();
  await expect(region(page, "Buy it by hand").getByRole("checkbox")).toHaveCount(60);
  const html = (await download(page, "Printable brief")).buffer.toString();

  await page.goto("about:blank");
  await page.setContent(html);
  await expect(page.locator("td.sku")).toHaveCount(60);
  await expect(page.getByRole("main")).not.toContainText(/and \d+ more/);
  await inspect(page, "printable");
});
