import { rehearse } from "./support/form";
import { inspect } from "./support/inspect";
import { listen } from "./support/listen";
import { card, drop, field, nextLink, openWay, priceList, store, storedNames, storedText } from "./support/offers";
import { answer, button, file, fillLimits, offers } from "./support/steps";
import { expect, test } from "./support/test";

test("a second pricelist.csv asks whose it is, and replaces nothing unasked", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "pricelist.csv", priceList(100));
  await expect(card(page, "pricelist.csv")).toContainText("Read 2 offers");
  await drop(page, "pricelist.csv", priceList(200));
  const asking = card(page, "pricelist.csv, not added yet");
  await nextLink(page).click();
  await expect(page.getByText("Settle this first")).toBeVisible();
  await expect(page).toHaveURL("/");
  await asking.getByLabel("Another supplier's price list").check();
  await button(asking, "Add the file").click();
  await expect(field(asking, "Which supplier?")).toHaveAccessibleDescription("Name the supplier.");
  await inspect(page, "namesake");
  await field(asking, "Which supplier?").fill("Acme");
  await button(asking, "Add the file").click();
  await expect(card(page, "Acme - pricelist.csv")).toContainText("Read 2 offers from Acme");

  await drop(page, "pricelist (1).csv", priceList(210));
  await page.getByLabel("A new version of Acme - pricelist.csv").check();
  await button(page, "Add the file").click();
  await expect.poll(() => storedText(page, "Acme - pricelist.csv")).toBe(priceList(210));
  expect(await storedText(page, "pricelist.csv")).toBe(priceList(100));
  await expect(card(page, "Acme - pricelist.csv")).toContainText("from Acme");
  await expect(page.getByRole("article")).toHaveCount(2);
});

test("a file that awaits an answer is not replaced by another of its name", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "prices.csv", "Tuote,Hinta\nteltta,99 €\nlyhty,12 €\n");
  const waiting = card(page, "prices.csv, not added yet");
  await field(waiting, "Tuote").selectOption("title");
  await drop(page, "prices.csv", priceList(100));
  await expect(card(page, "prices.csv")).toContainText("Read 2 offers");
  await field(waiting, "Hinta").selectOption("price");
  await button(waiting, "Use these columns").click();
  await expect(waiting.getByLabel("Another supplier's price list")).toBeVisible();

  await button(page, "Start afresh…").click();
  await expect(page.getByRole("article")).toHaveCount(2);
  await button(page, "Clear it").click();
  await expect(page.getByRole("article")).toHaveCount(0);
});

test("a list dropped twice counts once, and replaces no catalog of its name", async ({ page }) => {
  await store(page, "order.csv", priceList(100));
  await openWay(page, "Drop files");
  await button(page, "order.csv").click();
  const first = "item,quantity\ntent,1\nmat,2\n";
  await page.getByLabel("Drop files here").setInputFiles([file("order.csv", first), file("copy.csv", first)]);
  await drop(page, "order.csv", first.replace("mat,2", "mat,3"));
  await nextLink(page).click();
  await expect(page.getByLabel(/^Item \d+$/)).toHaveCount(2);
  await expect(page.getByLabel("How many").last()).toHaveValue("3");
  expect(await storedNames(page)).toEqual(["order (2).csv", "order.csv"]);
  expect(await storedText(page, "order.csv")).toBe(priceList(100));
});

test("a list's faulty lines hold Next until each is mended or left out", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "shop.csv", priceList(100));
  await drop(page, "needs.csv", "item,quantity\ntent,1\nmat,some\nrope,-2\n");
  await nextLink(page).click();
  await expect(card(page, "needs.csv").locator(":focus")).toContainText("2 lines of needs.csv could not be read");
  await inspect(page, "faulty-lines");
  await page.reload();
  const mat = page.getByRole("form", { name: "Line 3 of needs.csv" });
  await field(mat, "Number needed").fill("4");
  await button(mat, "Add it").click();
  await button(page, "Leave it out").click();
  await nextLink(page).click();
  await expect(page.getByLabel(/^Item \d+$/)).toHaveCount(2);
  await expect(field(page, "Item 2")).toHaveValue("mat");
});

test("the report names a list's lines that are not fitted or were left out", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "shop.csv", priceList(100));
  await drop(page, "needs.csv", "item,quantity,DNP\ntent,1,\nawning,1,yes\nrope,-2,\n");
  await button(page, "Leave it out").click();
  await nextLink(page).click();
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(answer(page)).toContainText("$100.00");
  await expect(page.getByText("Left out on purpose: awning, rope")).toBeAttached();
});

test("a workbook is read by its content, whatever its ending", async ({ page }) => {
  await openWay(page, "Drop files");
  await expect(page.getByLabel("Drop files here")).not.toHaveAttribute("accept");
  const rows = "<tr><td>item</td><td>price</td></tr><tr><td>tent</td><td>99 €</td></tr>";
  await drop(page, "Berg.xls", `<html><table>${rows}</table></html>`);
  await expect(card(page, "Berg.xls")).toContainText("Read 1 offer from Berg");
});

test("a pasted table lasts through a reload, and Next adds it", async ({ page }) => {
  await openWay(page, "Paste a table");
  const rows = page.getByLabel("Rows from a spreadsheet");
  await rows.fill(priceList(100));
  await field(page, "Shop, if the rows name none").fill("Corner shop");
  await page.reload();
  await expect(rows).toHaveValue(priceList(100));
  await button(page, "Read the table").click();
  await expect(page.getByText("Read 2 offers from Corner shop")).toBeVisible();
  await rows.fill(priceList(90));
  await nextLink(page).click();
  await expect(page).toHaveURL("/request");
  await page.goBack();
  await expect(page.getByRole("article")).toHaveCount(2);
});

test("two pasted tables that name no shop are two suppliers", async ({ page }) => {
  await openWay(page, "Paste a table");
  for (const [i, supplier] of ["Pasted table", "Pasted table (2)"].entries()) {
    await page.getByLabel("Rows from a spreadsheet").fill(priceList(100 + i));
    await button(page, "Read the table").click();
    await expect(page.getByText(`Read 2 offers from ${supplier}.`)).toBeVisible();
  }
});

test("a doubt about decimal marks, dates or currency stands beside its control, with no YAML", async ({ page }) => {
  await openWay(page, "Drop files");
  await drop(page, "Berg.csv", "item;price;shipping;delivery\ntent;1,299;0;2 days\nmat;20;0;06/07/2099\n");
  const berg = card(page, "Berg.csv");
  await expect(berg).toContainText("2 rows skipped");
  await expect(berg).not.toContainText(/decimal:|dates:|in the request/);
  const answers = { "Its numbers look like": "point", "Its dates are written": "dmy", "Currency of its prices": "EUR" };
  for (const [label, value] of Object.entries(answers)) {
    await field(berg, label).selectOption(value);
    await button(berg, "Read it that way").click();
    await expect(field(berg, label)).toHaveCount(0);
  }
  await berg.getByText("See its offers").click();
  await expect(berg).toContainText(/€1,299\.00.*2099-07-06/);
});

test.describe("with a shop on this machine", () => {
  test.use({ env: { REHEARSAL_FETCH_ALLOW: "127.0.0.1" } });

  test("an address that fails stays to be corrected, beside the other ways", async ({ page }) => {
    const shop = await listen((request, response) =>
      request.url === "/offers.csv" ? response.end(offers) : response.writeHead(404).end(),
    );
    try {
      await openWay(page, "A shop's address");
      const address = page.getByLabel("The address of a shop");
      await address.fill(`${shop.url}/ofers.csv`);
      await address.press("Enter");
      await expect(page.getByRole("alert")).toContainText("drop it as a file");
      await expect(address).toHaveValue(`${shop.url}/ofers.csv`);
      await button(page, "Type what you see instead").click();
      await expect(field(page, "Shop")).toHaveValue("127.0.0.1");
      await button(page, "Remove this shop").click();
      await page.reload();
      await expect(address).toHaveValue(`${shop.url}/ofers.csv`);
      await address.fill(`${shop.url}/offers.csv`);
      await address.press("Enter");
      await expect(page.getByRole("article")).toContainText("Read 2 offers from A and B");
    } finally {
      shop.close();
    }
  });
});
