// Each way in which a basket can be stranded is finished by clicks, and the sandbox's ledger has each item once.
// A sells only the docks, and B and C only the chairs, so a payment's supplier tells which item it was for.
import type { Page } from "@playwright/test";
import { inspect } from "./support/inspect";
import { applying, receipts, type Shop, test } from "./support/shop";
import { acceptButton, answer, button, inDays, link, region, startRun } from "./support/steps";
import { expect } from "./support/test";

const catalog = `supplier,item,price,currency,stock,shipping,delivery
A,dock,200.00,USD,50,0,24h
B,chair,100.00,USD,50,0,24h
C,chair,120.00,USD,50,0,24h
`;

// C's chairs do not fit this budget, so the plan has no fallback for B's.
const request = {
  title: "Ten desks",
  items: [
    { item: "dock", quantity: 10 },
    { item: "chair", quantity: 10 },
  ],
  budget: "3100 USD",
  price_tolerance: "0%",
  deadline: inDays(10),
  timezone: "UTC",
};

test.use({ env: { ...applying, REHEARSAL_PAYMENT_TOKEN: "success_token" }, goods: { catalog, request } });

async function open(page: Page, shop: Shop) {
  const suppliers = Object.fromEntries(["A", "B", "C"].map((name) => [name, { ucp: `${shop.url}/${name}` }]));
  await page.goto(await startRun(page, catalog, { ...request, suppliers }));
}

async function buy(page: Page) {
  await acceptButton(page).click();
  await button(page, "Apply this plan…").click();
  await button(page, /^Order and pay/).click();
}

const badge = (page: Page) => page.locator("main header .badge");

/** Checks that a rest is bought, and that the first purchase then says so too. */
async function expectFinished(page: Page) {
  await expect(page).toHaveURL(/receipts$/);
  await expect(badge(page)).toHaveText("Bought");
  await link(page, "The first purchase").click();
  await expect(page.getByText("and the rest has been bought too")).toBeVisible();
  await expect(button(page, /^Buy the rest/)).toHaveCount(0);
  await expect(link(page, /^The rest/).last()).toHaveAttribute("href", /receipts$/);
}

async function raiseTheBudget(page: Page) {
  await button(answer(page), /budget.*\$1,200\.00/).click();
  await expect(answer(page)).toContainText("Buy from C");
}

test.describe("a price rise", () => {
  test.use({ goods: { catalog, request, condition: { kind: "price_rise", supplier: "B", to: 105 } } });

  test("leads to the rest at the new price, and never to buying again", async ({ page, shop }) => {
    await open(page, shop);
    await buy(page);
    await expect(page.getByText("Only part of it is bought, from A. $2,000.00 is paid so far.")).toBeVisible();
    await inspect(page, "part-bought");
    for (const screen of ["The brief", "The report"]) {
      await link(page, screen).click();
      await expect(button(page, "Buy the rest")).toBeVisible();
      await expect(button(page, "Rehearse again")).toHaveCount(0);
    }

    // Somebody who starts the whole request afresh is led back to the rest.
    await open(page, shop);
    await expect(answer(page)).toContainText("this would pay for them a second time");
    await acceptButton(page).click();
    await expect(answer(page)).toContainText("Accepted");
    await expect(page.getByRole("main")).not.toContainText(/Buy again|Apply this plan|Buy it by hand|Rehearse again/);
    await inspect(page, "repeat-of-part-bought");
    await button(page, "Buy the rest").click();
    await expect(answer(page)).toContainText(/Buy from B.*\$1,050\.00/);
    await inspect(page, "rest");
    await buy(page);
    await expectFinished(page);
    await expect(page.getByText("$3,050.00 is paid for the whole purchase")).toBeVisible();
    await inspect(page, "rest-bought");
    expect(await shop.payments()).toEqual(["A 200000", "B 105000"]);
  });
});

test.describe("a stock-out", () => {
  test.use({ goods: { catalog, request, condition: { kind: "stock_out", supplier: "B" } } });

  test("is finished from the history, at another supplier", async ({ page, shop }) => {
    await open(page, shop);
    await buy(page);
    await expect(badge(page)).toHaveText("Partly bought");
    await link(page, "History").click();
    await page.getByLabel("Status").selectOption("Purchases to finish");
    await button(page, "Buy the rest").click();
    await raiseTheBudget(page);
    await buy(page);
    await expectFinished(page);
    expect(await shop.payments()).toEqual(["A 200000", "C 120000"]);
  });

  test("is closed by doing without the rest", async ({ page, shop }) => {
    await open(page, shop);
    await buy(page);
    await expect(page.getByText(/Still missing: /)).toBeVisible();
    await button(page, "Do without the rest").click();
    await button(page, "Close the purchase").click();
    await expect(badge(page)).toHaveText("Closed without the rest");
    await expect(page.getByText(/for \$2,000\.00\. .* chose to do without /)).toBeVisible();
    await expect(button(page, "Buy the rest")).toBeVisible();
    expect(await shop.payments()).toEqual(["A 200000"]);
  });
});

test.describe("a declined payment", () => {
  test.use({ goods: { catalog, request, condition: { kind: "payment_declined", supplier: "B" } } });

  test("is finished without the supplier that declined", async ({ page, shop }) => {
    await open(page, shop);
    await buy(page);
    await button(page, "Buy the rest without B").click();
    await raiseTheBudget(page);
    await buy(page);
    await expectFinished(page);
    expect(await shop.payments()).toEqual(["A 200000", "C 120000"]);
  });
});

test("an unknown payment is settled before the rest is offered", async ({ page, shop }) => {
  const another = { id: "other", status: "completed", currency: "USD", totals: [{ type: "total", amount: 100_000 }] };
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  shop.onPayment = async (path) => (path.startsWith("/B/") ? held.then(() => another) : undefined);
  await open(page, shop);
  await buy(page);
  await expect(page.getByText(/is being applied. \$2,000\.00 is paid, and/)).toBeVisible();
  release();
  await expect(badge(page)).toHaveText("Needs settling");
  await expect(page.getByText("$2,000.00 is paid, and $1,000.00 more may be.")).toBeVisible();
  await expect(button(page, /^Buy the rest/)).toHaveCount(0);
  shop.onPayment = undefined;
  await page.getByRole("radio", { name: /^No/ }).check();
  await button(page, "Record it").click();
  await button(page, "Buy the rest").click();
  await buy(page);
  await expectFinished(page);
  expect(await shop.payments()).toEqual(["A 200000", "B 100000"]);
});

test.describe("with a token for only one supplier", () => {
  test.use({ env: { ...applying, REHEARSAL_PAYMENT_TOKENS: JSON.stringify({ A: "success_token" }) } });

  test("a hand-over is announced, paid by a person and recorded", async ({ page, shop }) => {
    await open(page, shop);
    await acceptButton(page).click();
    await button(page, "Apply this plan…").click();
    await expect(page.getByRole("group", { name: "Apply this plan" })).toContainText(
      /order from A and pay \$2,000\.00 as planned.*The order with B.*will be handed over/,
    );
    await inspect(page, "hand-over-announced");
    await button(page, /^Order and pay/).click();
    const chairs = receipts(page).getByRole("listitem").filter({ hasText: "Order from B" });
    await expect(chairs).toContainText("Handed to you");
    await inspect(page, "handed-over");

    // The person pays at the shop, which has no page of its own for that.
    const checkout = await chairs.locator("code").textContent();
    const credential = { type: "token", token: "success_token" };
    const payment = { instruments: [{ id: "card", handler_id: "sandbox", type: "card", selected: true, credential }] };
    await fetch(`${shop.url}/B/checkout-sessions/${checkout}/complete`, {
      method: "POST",
      body: JSON.stringify({ payment }),
    });

    await page.getByRole("radio", { name: /^Yes/ }).check();
    await page.getByLabel("Amount, in USD").fill("1,000");
    await page.getByLabel("Order number").fill("B-77");
    await button(page, "Record it").click();
    await expect(page.getByText(/is bought, for \$3,000\.00/)).toBeVisible();
    expect(await shop.payments()).toEqual(["A 200000", "B 100000"]);
  });
});

test.describe("where applying is off", () => {
  test.use({ env: {} });

  test("orders are marked on the checklist, an odd amount is questioned, and a slip is corrected", async ({ page }) => {
    await page.goto(await startRun(page, catalog, request));
    await acceptButton(page).click();
    const order = (supplier: string) =>
      region(page, "Buy it by hand").locator(".order", { hasText: `Order from ${supplier}` });
    await button(order("A"), "Mark as ordered by hand…").click();
    await page.getByLabel("Amount, in USD").fill("20000");
    await page.getByLabel("Order number").fill("<b>A-1</b>");
    await button(page, "Record it").click();
    await expect(order("A")).toContainText("$20,000.00 is above the $2,000.00 that was approved");
    await inspect(page, "amount-questioned");
    await page.getByLabel("Amount, in USD").fill("2100");
    await expect(button(page, /^It is right/)).toHaveCount(0);
    await button(page, "Record it").click();
    await button(page, "It is right: record $2,100.00").click();
    await expect(order("A").locator(".badge")).toHaveText("Paid");
    await expect(order("A").getByRole("checkbox")).toHaveCount(0);

    await button(order("B"), "Mark as ordered by hand…").click();
    await page.getByRole("radio", { name: /^Yes/ }).check();
    await page.getByLabel("Amount, in USD").fill("1000");
    await button(page, "Record it").click();
    await expect(page.getByText(/is bought, for \$3,100\.00/)).toBeVisible();

    await link(page, "Open its receipts").click();
    await button(page, "Correct this…").first().click();
    await page.getByRole("radio", { name: /^Yes/ }).check();
    await page.getByLabel("Amount, in USD").fill("1990");
    await button(page, "Record it").click();
    await expect(page.getByText(/is bought, for \$2,990\.00/)).toBeVisible();
    await expect(page.getByRole("list", { name: "What was recorded" }).first().getByRole("listitem")).toHaveText([
      /paid \$2,100\.00, reference <b>A-1<\/b> \(since corrected\)$/,
      /paid \$1,990\.00, reference <b>A-1<\/b>$/,
    ]);
    await inspect(page, "corrected");
  });

  test("the rest asks for a budget when no money is left", async ({ page }) => {
    const run = await startRun(page, catalog, request);
    await page.goto(run);
    await acceptButton(page).click();
    await expect(answer(page)).toContainText("Accepted");
    for (const data of [
      { order: "A", paid: true, amount: 310_000, confirm: true },
      { order: "B", paid: false },
    ])
      await expect(await page.request.post(`/api${run}/settle`, { data })).toBeOK();
    await page.reload();
    await button(page, "Buy the rest").click();
    await page.getByLabel("Budget for the rest, in USD").fill("1,000");
    await button(page, "Rehearse the rest with this").click();
    await expect(page.getByRole("main")).toContainText(/10 × chair, by .* for at most \$1,000\.00/);
  });
});
