import { inspect } from "./support/inspect";
import { card, drop, field, group, nextLink, openWay, priceList, store } from "./support/offers";
import { button, link, region } from "./support/steps";
import { expect, test } from "./support/test";

const withCases = (price: number) =>
  `item,price,currency,shipping,delivery,Ctn,Notes\npens,${price},USD,0,2 days,12,blue\npads,9,USD,0,2 days,6,yellow\n`;

test("a column in question is asked about once, and next month's export just works", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "may.csv", withCases(6));
  const columns = group(page, "Columns");
  await expect(field(columns, "Ctn")).toHaveAccessibleDescription(/What does the column "Ctn" mean\? It holds "12"/);
  await expect(field(columns, "Notes")).toHaveValue("ignore");
  await button(columns, "Use these columns").click();
  await expect(field(columns, "Ctn")).toBeFocused();
  await inspect(page, "columns");
  await field(columns, "Ctn").selectOption("pack");
  await button(columns, "Use these columns").click();
  await expect(columns).toHaveCount(0);

  await drop(page, "june.csv", withCases(18));
  await card(page, "june.csv").getByText("See its offers").click();
  await expect(card(page, "june.csv")).toContainText(/in packs of 12.*\$1\.50/);
  await expect(columns).toHaveCount(0);

  await link(page, "Catalogs").click();
  await expect(region(page, "Remembered columns")).toContainText("Ctn: Units in a pack");
  await inspect(page, "layouts");
  await button(page, /^Forget/).click();
  await expect(region(page, "Remembered columns")).toHaveCount(0);
  await link(page, /^june\.csv/).click();
  await expect(field(columns, "Ctn")).toHaveValue("");
});

test("a table that cannot be read is added once its columns are chosen", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "kauppa.csv", "Tuote,Hinta\nteltta,99 €\nlyhty,12 €\n");
  const waiting = card(page, "kauppa.csv, not added yet");
  await field(waiting, "Tuote").selectOption("title");
  await field(waiting, "Hinta").selectOption("price");
  await expect(waiting).toContainText("Read this way, it has 2 offers");
  await button(waiting, "Use these columns").click();
  await expect(card(page, "kauppa.csv")).toContainText("Read 2 offers from kauppa");
});

test("a pasted table that cannot be read can be said to be a list", async ({ page }) => {
  await openWay(page, "Paste a table");
  await page.getByLabel("Rows from a spreadsheet").fill("Tuote\tTarve\nteltta\t2\nlyhty\t3\n");
  await button(page, "Read the table").click();
  await page.getByLabel("A list of what I need").check();
  await field(page, "Tuote").selectOption("item");
  await field(page, "Tarve").selectOption("quantity");
  await button(page, "Use these columns").click();
  await expect(region(page, "What you need")).toContainText("A shopping list of 2 items: teltta and lyhty");
});

test("a file that was taken for a catalog becomes the request's list when the person says so", async ({ page }) => {
  await store(page, "shop.csv", priceList(100));
  await openWay(page, "Drop files");
  await button(page, "shop.csv").click();
  await drop(page, "last order.csv", "item,qty,price\ntent,2,$90\nmat,5,$18\n");
  const order = card(page, "last order.csv");
  await order.getByLabel("A list of what I need").check();
  await button(order, "Use these columns").click();
  await expect(region(page, "What you need")).toContainText("A shopping list of 2 items");
  await expect(region(page, "Offers for this request").getByRole("article")).toHaveCount(1);
  await nextLink(page).click();
  await expect(field(page, "Item 2")).toHaveValue("mat");
});

test("the columns of a catalog that raised no question can be checked and changed", async ({ page }) => {
  await store(page, "shop.csv", "item,price,currency,stock\npens,6,USD,12\n");
  await page.goto("/catalog?name=shop.csv");
  await button(page, "Check the columns").click();
  await expect(field(page, "stock")).toHaveValue("stock");
  await field(page, "stock").selectOption("pack");
  await button(page, "Use these columns").click();
  await expect(page.getByRole("list", { name: "Offers" })).toContainText(/in packs of 12.*\$0\.50/);
  await expect(button(page, "Check the columns")).toBeFocused();
});

test("a list with a column in question holds Next, and the request's screen says so too", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "shop.csv", priceList(100));
  await drop(page, "needs.csv", "item,quantity,Boxes\ntent,1,2\nmat,3,5\n");
  await nextLink(page).click();
  await expect(card(page, "needs.csv").getByText("Settle this first")).toBeVisible();
  await page.goto("/request");
  await expect(page.getByText("still without an answer about the columns of needs.csv")).toBeVisible();
  await link(page, "Go back and finish").click();
  await field(page, "quantity").selectOption("ignore");
  await field(page, "Boxes").selectOption("quantity");
  await button(page, "Use these columns").click();
  await expect(group(page, "Columns")).toHaveCount(0);
  await nextLink(page).click();
  await expect(page.getByLabel("How many").last()).toHaveValue("5");
});
