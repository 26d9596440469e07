import type { Page } from "@playwright/test";
import { giveTerms, item, offer, openForm, rehearse, rehearsed } from "./support/form";
import { inspect } from "./support/inspect";
import { listen } from "./support/listen";
import { field, fill, group, nextLink, openWay } from "./support/offers";
import { applying, receipts, test } from "./support/shop";
import { acceptButton, answer, button, fillLimits, link, region } from "./support/steps";
import { expect } from "./support/test";

test.use({ env: applying });

async function addShop(page: Page, url: string) {
  await openWay(page, "A shop's address");
  await page.getByLabel("The address of a shop").fill(url);
  await button(page, "Read the shop").click();
  await expect(page.getByRole("article")).toContainText("127.0.0.1");
}

test("a Shopify shop's order is one click from the checklist and from its receipt", async ({ page }) => {
  const products = [{ id: 1, handle: "tent", title: "tent", variants: [{ id: 7001, sku: "555", price: "90.00" }] }];
  const shop = await listen(({ url = "" }, reply) =>
    url.startsWith("/products.json")
      ? reply.end(JSON.stringify({ products: url.endsWith("page=1") ? products : [] }))
      : reply.writeHead(404).end(),
  );
  try {
    const { host } = new URL(shop.url);
    await addShop(page, shop.url);
    await fill(page, { [`Shipping from ${host}`]: "5", [`Delivery time from ${host}`]: "2" });
    await nextLink(page).click();
    await item(page, 1).fill("tent");
    await field(page, "How many").fill("2");
    await fillLimits(page, "300");
    await expect(page.getByText("will be asked")).toHaveCount(0);
    await rehearse(page);
    await acceptButton(page).click();
    const cart = /^Open the cart at/;
    await expect(link(region(page, "Buy it by hand"), cart)).toHaveAttribute("href", `${shop.url}/cart/7001:2`);
    await inspect(page, "cart");

    const run = new URL(page.url()).pathname.replace("/brief", "");
    await expect(await page.request.post(`/api${run}/apply`, { data: {} })).toBeOK();
    await page.goto(`${run}/receipts`);
    await expect(link(receipts(page), cart)).toHaveAttribute("href", `${shop.url}/cart/7001:2`);
    await inspect(page, "cart-receipt");
  } finally {
    shop.close();
  }
});

test("a shop with only a checkout is asked, once the form has said what it gets", async ({ page, shop }) => {
  const address = `${shop.url}/B`;
  const name = address.replace("http://", "");
  await addShop(page, address);
  await expect(page.getByRole("article")).toContainText("a checkout and no catalog");
  await expect(page.getByLabel("Shipping from")).toHaveCount(0);
  await nextLink(page).click();
  await item(page, 1).fill("yurt");
  await fillLimits(page, "300");
  await fill(page, { Name: "Ada", Street: "1 Main St", City: "Reno", "Postal code": "89501", Email: "a@example.com" });
  await field(page, "Country").selectOption("US");
  const told = page.getByRole("status").filter({ hasText: `When you press Rehearse, ${name}` });
  await expect(told).toHaveCount(2);
  await expect(told.last()).toContainText("It gets your street, city, postal code and country. Your name and email go");
  await rehearse(page);
  await expect(page.getByText("Check the id, or remove the item.")).toContainText(name);

  await item(page, 1).fill("tent");
  await expect(offer(page, /^tent .*own id/)).toBeChecked();
  await inspect(page, "asking");
  expect((await rehearsed(page)).suppliers).toEqual({ [name]: { quote: "live" } });
  await expect(answer(page)).toContainText("$139.00");
  const again = page.getByText(`This asks ${name} for a quote again. It gets your street`);
  await expect(again).toBeVisible();
  await acceptButton(page).click();
  await expect(region(page, "Next time").locator(again)).toBeVisible();
  expect(await shop.payments()).toEqual([]);
});

test("a shop with a catalog and a checkout is asked only if the person chooses", async ({ page, shop }) => {
  await openForm(page, { "b.csv": `supplier,item,price,currency,ucp\nB,tent,129,USD,${shop.url}/B\n` });
  await item(page, 1).fill("tent");
  await fillLimits(page, "300");
  const notice = page.getByText("When you press Rehearse");
  await expect(page.getByRole("radio", { name: /^Ask the shop/ })).toBeChecked();
  await expect(notice).toHaveCount(2);
  await inspect(page, "ask-or-type");

  await page.getByRole("radio", { name: /^Use typed terms/ }).check();
  await expect(notice).toHaveCount(0);
  await expect(group(page, "B")).toContainText("Needed; 0 if it is free");
  await giveTerms(page, "B", { Shipping: "3", "Delivery time": "2" });
  expect((await rehearsed(page)).suppliers.B.quote).toBe("never");
  await expect(answer(page)).toContainText("$132.00");
});
