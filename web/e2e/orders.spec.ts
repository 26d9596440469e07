import type { Page } from "@playwright/test";
import { inspect } from "./support/inspect";
import { acceptButton, button, download, region, startRun } from "./support/steps";
import { expect, test } from "./support/test";

const shops = [
  { name: "Digi-Key", currency: "USD", terms: "6.99,8%", sku: (i: number) => `311-${i}CT-ND` },
  { name: "Mouser", currency: "USD", terms: "7.99,", sku: (i: number) => `603-${i}` },
  { name: "Bergwelt / Süd", currency: "EUR", terms: "5.90,19%", sku: (i: number) => `00${4000 + i}` },
];

/** Starts a run for some parts, each of which is cheapest at one of three shops. The first two have one title. */
function startParts(page: Page, n: number) {
  const parts = Array.from({ length: n }, (_, i) => ({
    item: i < 2 ? `HS-M${3 + i}` : `RC0402-${100 + i}R`,
    title: i < 2 ? "Hex screw" : `RES ${100 + i} OHM 1% 1/16W 0402`,
    quantity: 5 * (1 + (i % 9)),
  }));
  const rows = shops.flatMap((shop, s) =>
    parts.map(({ item, title }, i) => {
      const pack = shop.currency === "EUR" ? 10 : 1;
      const price = ((i % 3 === s ? 0.8 : 4) * pack).toFixed(2);
      return [shop.name, shop.sku(i), item, title, price, shop.currency, pack, shop.terms, "2 days"].join(",");
    }),
  );
  return startRun(page, ["supplier,sku,mpn,title,price,currency,pack,shipping,tax,delivery", ...rows].join("\n"), {
    title: "Controller boards",
    items: parts.map(({ item, quantity }) => ({ item, quantity })),
    budget: "6000 USD",
    rates: { EUR: 1.08 },
  });
}

test("the checklist, the sheets and the printed brief have every line of a long order", async ({ page }) => {
  await page.goto(await startParts(page, 40));
  await acceptButton(page).click();
  const checklist = region(page, "Buy it by hand");
  await expect(checklist.getByRole("checkbox")).toHaveCount(40);
  await expect(checklist.getByRole("checkbox", { name: /Hex screw.*SKU 311-0CT-ND · for HS-M3/ })).toBeVisible();
  await expect(checklist.getByRole("checkbox", { name: /Hex screw.*SKU 603-1 · for HS-M4/ })).toBeVisible();
  await expect(checklist).toContainText(/2 packs of 10 × RES 102.*at €8\.00 a pack, 20 units in all, 15 needed/);
  await expect(checklist).toContainText(/no more than €[\d.]+, which is \$[\d.]+/);
  await expect(checklist).toContainText("Shipping €5.90");

  const sheet = await download(page, "CSV for Bergwelt / Süd");
  expect(sheet.name).toBe("Bergwelt _ Süd.csv");
  expect(sheet.buffer.toString()).toContain(",004002,RC0402-102R,RES 102 OHM 1% 1/16W 0402,2,10,20,15,8.00,16.00,");
  const upload = (await download(page, "File to upload to Digi-Key")).buffer.toString();
  expect(upload).toContain("Quantity,Part Number,Customer Reference\r\n5,311-0CT-ND,HS-M3\r\n");
  expect((await download(page, "All the order sheets")).buffer.toString("latin1")).toContain("upload/Mouser.csv");

  const skus = await checklist.locator("code").allTextContents();
  const printable = (await download(page, "Printable brief")).buffer.toString();
  await page.goto("about:blank");
  await page.setContent(printable);
  await expect(page.locator("td.sku")).toHaveText(skus);
  await expect(page.getByRole("main")).not.toContainText(/and \d+ more/);
  await expect(page.locator("details table").first()).toBeHidden();
  await page.locator("summary").first().click();
  await expect(page.locator("details[open]").getByText("Hex screw, for HS-M4")).toBeVisible();
});

test("each fallback opens into all that it buys, and they are as many as the plan says", async ({ page }) => {
  await page.goto(await startParts(page, 9));
  const card = page.getByRole("article").first();
  const summary = card.getByText(/^3 orders, \d+ fallbacks$/);
  const promised = Number(/(\d+) fallbacks/.exec((await summary.textContent()) ?? "")?.[1]);
  await summary.click();
  await expect(card.getByText(/^SKU/)).toHaveCount(9);
  await button(card, /^Show \d+ more$/).click();
  await expect(card.getByRole("list", { name: "Fallbacks" }).getByRole("listitem")).toHaveCount(promised);
  await expect(card.getByRole("button", { name: /CSV/ })).toHaveCount(0);

  await acceptButton(page).click();
  const trouble = region(page, "If something goes wrong");
  await expect(trouble).toContainText(`The plan has ${promised} fallbacks.`);
  await button(trouble, /^Show \d+ more$/).click();
  await trouble
    .getByText(/^\d+\. If Digi-Key runs out/)
    .last()
    .click();
  await expect(trouble).toContainText("This replaces what was to be ordered from Digi-Key");
  for (const item of ["HS-M3", "RC0402-103R", "RC0402-106R"])
    await expect(trouble.getByRole("checkbox", { name: new RegExp(`for ${item}`) })).toBeVisible();
  await inspect(page, "fallback-opened");
  const [saved] = await Promise.all([page.waitForEvent("download"), button(trouble, /^CSV/).first().click()]);
  expect(saved.suggestedFilename()).toMatch(/^fallback-\d+-.*\.csv$/);
});
