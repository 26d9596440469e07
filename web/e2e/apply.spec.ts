import type { Page } from "@playwright/test";
import { inspect } from "./support/inspect";
import { applying, receipts, type Shop, test } from "./support/shop";
import { acceptButton, button, check, download, link, offers, region, startRun } from "./support/steps";
import { expect } from "./support/test";

async function accept(page: Page, shop: Shop, destination = {}) {
  const suppliers = { A: { ucp: `${shop.url}/A` } };
  await page.goto(await startRun(page, offers, { plans: ["A"], suppliers, destination }));
  await acceptButton(page).click();
  await button(page, "Apply this plan…").click();
}

test.describe("with a payment token", () => {
  test.use({ env: { ...applying, REHEARSAL_PAYMENT_TOKEN: "success_token" } });

  test("a plan is bought once, and again only on purpose; an unknown is settled", async ({ page, shop }) => {
    const destination = { name: "Ada", city: "Ulm" };
    await accept(page, shop, destination);
    await expect(page.getByRole("group", { name: "Apply this plan" })).toContainText("This spends real money");
    await expect(page.getByRole("group", { name: "Apply this plan" })).toContainText(/Deliver to: Ada, Ulm.*lacks its/);
    expect(await shop.payments()).toHaveLength(0);
    await button(page, /^Order and pay, at most \$130\.90/).click();
    await expect(receipts(page)).toContainText("Paid");
    await expect(page.getByRole("row", { name: /^Spend/ }).getByRole("cell")).toHaveText(["$119.00", "$119.00"]);
    await inspect(page, "receipts");
    const bundle = await download(page, /zip/);
    await link(page, "The brief").click();
    await expect(page.getByText("It is bought, for $119.00, from A.")).toBeVisible();
    await expect(region(page, "Buy it by hand")).toHaveCount(0);
    await link(page, "Check a brief").click();
    await expect(await check(page, bundle)).toContainText("is intact");

    await accept(page, shop, destination);
    await button(page, /^Order and pay/).click();
    await expect(page.getByRole("alert")).toContainText("already been bought");
    await expect(link(page, "See the earlier receipts")).toBeVisible();
    await inspect(page, "buy-again");

    // The shop takes its time, and then answers with somebody else's order.
    let release = () => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    const totals = [{ type: "total", amount: 11_900 }];
    shop.onPayment = () => held.then(() => ({ id: "other", status: "completed", currency: "USD", totals }));
    await button(page, /^Buy again/).click();
    await expect(page.getByRole("main")).toContainText(/Placing the orders.*\$119\.00 may have been paid/);
    release();
    await page.getByRole("radio", { name: "Yes, it was paid" }).check();
    await page.getByLabel("Amount, in USD").fill("lots");
    await button(page, "Record it").click();
    await expect(page.getByLabel("Amount, in USD")).toHaveAccessibleDescription(/such as 119\.00/);
    await inspect(page, "settle");
    await page.getByLabel("Amount, in USD").fill("118.50");
    await button(page, "Record it").click();
    await expect(page.getByRole("row", { name: /^Spend/ }).getByRole("cell")).toHaveText(["$119.00", "$118.50"]);
    expect(await shop.payments()).toHaveLength(1);
  });

  test("an order that lapsed is held or replaced, and one that somebody changed is left alone", async ({
    page,
    shop,
  }) => {
    const lapse = async (checkout: string) =>
      checkout.includes("/A/") && fetch(`${checkout}/cancel`, { method: "POST" });
    const suppliers = { A: { ucp: `${shop.url}/A` }, B: { ucp: `${shop.url}/B` } };
    const inPacks = offers.replace("delivery\n", "delivery,pack\n").replace("24h", "24h,2").replace("42h", "42h,1");

    shop.onRead = lapse;
    await accept(page, shop);
    await button(page, /^Order and pay/).click();
    await expect(receipts(page)).toContainText(/Held.*Not bought, since it was cancelled by somebody else/);
    await expect(page.getByText("bought nothing, and nothing is paid")).toBeVisible();
    await link(page, "The brief").click();
    await expect(region(page, "Buy it by hand").getByRole("checkbox", { name: /tent/ })).toBeVisible();
    await inspect(page, "brief-bought-nothing");
    expect(await shop.payments()).toHaveLength(0);

    await page.goto(await startRun(page, inPacks, { suppliers }));
    await acceptButton(page).click();
    await button(page, "Apply this plan…").click();
    await button(page, /^Order and pay/).click();
    await expect(receipts(page)).toContainText(/from A.*Undone.*1 pack of 2 × tent.*from B.*Paid \$139\.00/);
    await inspect(page, "receipts-fallback");
    expect(await shop.payments()).toHaveLength(1);

    const body = JSON.stringify({ line_items: [{ item: { id: "tent" }, quantity: 2 }] });
    shop.onRead = (checkout) => fetch(checkout, { method: "PUT", body });
    await accept(page, shop);
    await button(page, /^Order and pay/).click();
    await button(page, /^Buy again/).click();
    await expect(receipts(page)).toContainText(/Conflict.*Left alone, since somebody else changed it/);
    await inspect(page, "receipts-conflict");
    expect(await shop.payments()).toHaveLength(1);
  });
});

test.describe("with a shop that ships", () => {
  test.use({
    env: { ...applying, REHEARSAL_PAYMENT_TOKEN: "success_token", REHEARSAL_FETCH_ALLOW: "127.0.0.1" },
    play: "ships",
  });

  test("half an address is warned of, and can be completed before anything is ordered", async ({ page, shop }) => {
    const suppliers = { A: { ucp: `${shop.url}/A`, quote: "live" } };
    const destination = { name: "Ada", city: "Ulm", country: "DE" };
    const warning = page.locator(".notice").getByText(/^The destination lacks its street and postal_code, so/);
    await page.goto(await startRun(page, offers, { plans: ["A"], suppliers, destination }));
    await expect(warning).toHaveCount(1);
    await expect(button(page, "Complete the address")).toBeVisible();
    await acceptButton(page).click();
    await button(page, "Apply this plan…").click();
    await expect(warning).toHaveCount(1);
    const confirmation = page.getByRole("group", { name: "Apply this plan" });
    await expect(confirmation).toContainText("Nothing will be paid");
    await expect(confirmation).not.toContainText(/will order from|rehearsal again/);
    await confirmation.getByRole("button", { name: "Complete the address" }).click();
    await page.getByLabel("Street").fill("Hauptstraße 1");
    await page.getByLabel("Postal code").fill("89073");
    await button(page, "Rehearse with this address").click();
    await acceptButton(page).click();
    await button(page, "Apply this plan…").click();
    await expect(warning).toHaveCount(0);
    await button(page, /^Order and pay/).click();
    await expect(receipts(page)).toContainText("Paid");
  });

  test("the rest asks for what the address lacks, and is then paid", async ({ page, shop }) => {
    await accept(page, shop, { name: "Ada", city: "Ulm" });
    await button(page, /^Order and pay/).click();
    await expect(receipts(page)).toContainText("the destination lacks its street, postal_code and country");
    await expect(receipts(page)).not.toContainText("rehearsal again");
    await page.getByRole("radio", { name: /^No.*try again/ }).check();
    await button(page, "Record it").click();
    await page.getByLabel("Street").fill("Hauptstraße 1");
    await page.getByLabel("Postal code").fill("89073");
    await page.getByLabel("Country").selectOption("DE");
    await expect(page.getByLabel("City")).toHaveValue("Ulm");
    await inspect(page, "missing-address");
    await button(page, "Rehearse what is missing").click();
    await acceptButton(page).click();
    await button(page, "Apply this plan…").click();
    await expect(page.getByRole("group", { name: "Apply this plan" })).toContainText(
      "Ada, Hauptstraße 1, Ulm, 89073, DE",
    );
    await button(page, /^Order and pay/).click();
    await expect(receipts(page)).toContainText("Paid");
    expect(await shop.payments()).toEqual(["A 11900"]);
  });
});

test.describe("with no payment token", () => {
  test.use({ env: applying });

  test("a dry run reaches no shop, and a real one hands over its checkout", async ({ page, shop }) => {
    await accept(page, shop);
    await button(page, /^Try a dry run/).click();
    await expect(page.getByText("A dry run: no shop was reached")).toBeVisible();
    await expect(receipts(page)).toContainText("Would be handed to you");
    const confirmation = page.getByRole("group", { name: "Apply this plan" });
    await expect(confirmation).toContainText(/Nothing will be paid.*no payment token/);
    await expect(page.getByRole("main")).not.toContainText(/This spends real money|Everything is bought/);
    await button(page, "Hand the orders over to me").click();
    await expect(receipts(page)).toContainText("Handed to you");
    await expect(link(page, /^Finish and pay at A/)).toHaveAttribute("href", new RegExp(`^${shop.url}/A/`));
    expect(await shop.payments()).toHaveLength(0);
  });
});
