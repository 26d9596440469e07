import type { Page } from "@playwright/test";
import { inspect } from "./support/inspect";
import { card, field, fill, group, nextLink, rehearseStored, store, storedNames, storedText } from "./support/offers";
import { answer, button, inDays, link } from "./support/steps";
import { expect, test } from "./support/test";

const tent = { Shop: "Trailhead", Shipping: "12", Product: "tent", Price: "246", "Arrives by": "3 days" };
const use = (page: Page) => button(page, "Use these offers").click();

test.beforeEach(({ page }) => page.goto("/"));

test("a typed free-shipping threshold, minimum order and tax decide what is recommended", async ({ page }) => {
  await fill(page, { ...tent, "Free shipping over (optional)": "200" });
  const others: Record<string, string>[] = [
    { Shop: "Summit", Shipping: "5", Price: "248" },
    { Shop: "Wholesale", Shipping: "0", Price: "230", "Minimum order (optional)": "400" },
    { Shop: "Taxed", Shipping: "0", Price: "240", "Tax % (optional)": "10" },
  ];
  for (const [i, shop] of others.entries()) {
    await button(page, "Another shop").click();
    await fill(group(page, `Shop ${i + 2}`), { ...tent, ...shop });
  }
  await use(page);
  await expect(page.getByRole("article")).toContainText("Read 4 offers");
  await page.goto(await rehearseStored(page, ["tent"]));
  await expect(answer(page)).toContainText(/Buy from Trailhead.*\$246\.00/);
});

test("a price typed in pounds is not stored as dollars", async ({ page }) => {
  await fill(page, { ...tent, Price: "£100" });
  await use(page);
  await expect(field(page, "Price")).toHaveAccessibleDescription("That is in GBP, and this shop's prices are in USD.");
  expect(await storedNames(page)).toEqual([]);
  await button(page, "Another product here").click();
  await inspect(page, "typed-pounds");
  await button(page, "All of this shop's prices are in GBP").click();
  await use(page);
  await page.getByText("See its offers").click();
  await expect(page.getByRole("list", { name: "Offers" })).toContainText("£100.00");
});

test("a past delivery date is refused beside its field", async ({ page }) => {
  await fill(page, { ...tent, "Arrives by": inDays(-3) });
  await use(page);
  await expect(field(page, "Arrives by")).toBeFocused();
  await expect(field(page, "Arrives by")).toHaveAccessibleDescription(/has passed/);
  expect(await storedNames(page)).toEqual([]);
  await field(page, "Arrives by").fill("tomorrow");
  await expect(page.getByText("has passed")).toHaveCount(0);
  await use(page);
  await expect(page.getByRole("article")).toContainText("Read 1 offer from Trailhead");
});

test("a kept catalog says when its delivery date has passed", async ({ page }) => {
  await store(page, "old.csv", `item,price,currency,shipping,delivery\ntent,9,USD,0,${inDays(-30)}\n`);
  await page.reload();
  await button(page, "old.csv").click();
  await expect(card(page, "old.csv")).toContainText("which has passed");
  await link(page, "Give new days").click();
  await expect(page.getByLabel("The file's text")).toBeVisible();
});

test("a repeated product is refused beside its field, also when the first is in another catalog", async ({ page }) => {
  await fill(page, tent);
  await button(page, "Another product here").click();
  await fill(group(page, "Product 2"), { Product: "Tent ", Price: "199" });
  await use(page);
  await expect(field(group(page, "Product 2"), "Product")).toHaveAccessibleDescription(/has that product above/);
  await button(page, "Remove product 2").click();
  await use(page);
  await expect(page.getByRole("article")).toContainText("Read 1 offer");

  await button(page, "Type what you see").click();
  await fill(page, { ...tent, Shipping: "9", Price: "199" });
  await use(page);
  await expect(field(page, "Product")).toHaveAccessibleDescription(/has this from the same shop/);
  await expect(field(page, "Shipping")).toHaveAccessibleDescription(/gives .*12.* for this shop/);
  expect(await storedNames(page)).toHaveLength(1);
});

test("Next adds a typed shop, and stays while it has a mistake", async ({ page }) => {
  await fill(page, tent);
  await use(page);
  await expect(nextLink(page)).toBeFocused();
  await button(page, "Type what you see").click();
  await fill(page, { ...tent, Shop: "Summit", Price: "" });
  await button(page, "Drop files").click();
  await nextLink(page).click();
  await expect(field(page, "Price")).toBeFocused();
  await field(page, "Price").fill("120");
  await nextLink(page).click();
  await expect(page).toHaveURL("/request");
  await page.goBack();
  await expect(card(page, /^Summit/)).toContainText("Read 1 offer from Summit");
});

const shops = ["Trailhead", "Summit", "Basecamp"];
const products = ["tent", "mat", "stove", "lantern"];

/** Types at whatever has the focus, and counts the keys that only move it. */
function typist(page: Page) {
  const keys = {
    presses: 0,
    async type(text: string, ...then: string[]) {
      if (text) await page.keyboard.insertText(text);
      for (const key of then) await page.keyboard.press(key);
      keys.presses += then.length;
    },
  };
  return keys;
}

async function expectAllTyped(page: Page) {
  await expect(page.getByRole("article")).toContainText("Read 12 offers");
  const [name = ""] = await storedNames(page);
  const rows = shops.flatMap((shop) => products.map((product, i) => `${shop},${product},1${i},USD,5,,,,3 days,`));
  expect((await storedText(page, name)).trim().split("\r\n").slice(1)).toEqual(rows);
}

test("three shops of four products take 46 presses of Enter", async ({ page }) => {
  const keys = typist(page);
  await field(page, "Shop").focus();
  for (const shop of shops) {
    await keys.type(shop, "Enter");
    await keys.type("5", "Enter", "Enter", "Enter", "Enter");
    for (const [i, product] of products.entries()) {
      await keys.type(product, "Enter");
      await keys.type(`1${i}`, "Enter");
      if (i === 0) await keys.type("3", "Enter");
    }
    await keys.type("", "Enter");
  }
  await keys.type("", "Enter");
  await expectAllTyped(page);
  expect(keys.presses).toBe(46);
});

test("the focus moves to a new row, so that the same takes fewer than 100 presses by Tab", async ({ page }) => {
  const keys = typist(page);
  const tabTo = async (name: string) => {
    const isThere = () => page.evaluate((text) => document.activeElement?.textContent === text, name);
    while (!(await isThere()) && keys.presses < 100) await keys.type("", "Tab");
    await keys.type("", "Enter");
  };
  await field(page, "Shop").focus();
  for (const shop of shops) {
    await keys.type(shop, "Tab", "Tab");
    await keys.type("5", "Tab", "Tab", "Tab", "Tab");
    for (const [i, product] of products.entries()) {
      if (i > 0) await tabTo("Another product here");
      await keys.type(product, "Tab");
      await keys.type(`1${i}`, "Tab");
      if (i === 0) await keys.type("3");
    }
    await tabTo(shop === shops.at(-1) ? "Use these offers" : "Another shop");
  }
  await expectAllTyped(page);
  expect(keys.presses).toBeLessThan(100);
});
