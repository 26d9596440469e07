import { giveTerms, item, offer, openForm, rehearse, rehearsed } from "./support/form";
import { inspect } from "./support/inspect";
import { field, group } from "./support/offers";
import { answer, button, fillLimits, inDays, link, offers } from "./support/steps";
import { expect, test } from "./support/test";

const inDollars = "supplier,item,price,shipping,delivery\nMaple,tent,$100,$10,1 day\n";

/** What only a terminal or a script could act on. */
const terminalWords = /[{}]|--[a-z]|\/api\/|any_of|order_at|_over|in the request\b/;

test("a whole street address goes into the request", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await item(page, 1).fill("tent");
  await fillLimits(page, "200");
  await page.getByText("Deliver to an address").click();
  const address = {
    Name: "Front desk",
    Street: "1 Main St",
    City: "Reno",
    "State or region": "NV",
    "Postal code": "89501",
  };
  for (const [label, value] of Object.entries(address)) await field(page, label).fill(value);
  await field(page, "Country").selectOption("US");
  expect((await rehearsed(page)).destination).toEqual({
    name: "Front desk",
    street: "1 Main St",
    city: "Reno",
    region: "NV",
    postal_code: "89501",
    country: "US",
  });
});

test("$300 with CAD chosen is 300 Canadian dollars, and another currency's sign is marked", async ({ page }) => {
  await openForm(page, { "maple.csv": inDollars.replaceAll("$", "CA$") });
  await item(page, 1).fill("tent");
  await field(page, "Currency").selectOption("CAD");
  await fillLimits(page, "£300");
  await rehearse(page);
  await expect(field(page, "Budget")).toBeFocused();
  await expect(field(page, "Budget")).toHaveAccessibleDescription(/looks like GBP, but CAD is chosen/);
  await field(page, "Budget").fill("$300");
  await rehearse(page);
  await expect(answer(page)).toContainText("CA$110.00");
});

test("a catalog's $ is the dollar that is chosen for it, and a rate is asked for only if it is used", async ({
  page,
}) => {
  const unused = "supplier,item,price,shipping,delivery\nBergwelt,stove,€30,€5,1 day\n";
  await openForm(page, { "maple.csv": inDollars, "bergwelt.csv": unused });
  await item(page, 1).fill("tent");
  await field(page, "Currency").selectOption("CAD");
  await fillLimits(page, "300");
  await expect(offer(page, /tent.*CA\$100\.00/)).toBeChecked();
  await expect(page.getByLabel(/^What 1/)).toHaveCount(0);

  await group(page, "maple.csv").getByLabel("Its $ means").selectOption("USD");
  await expect(page.getByLabel(/^What 1/)).toHaveCount(1);
  await field(page, "What 1 USD costs in CAD").fill("1.40");
  // A rate that has been typed is sent, so it stays on show when nothing ticked needs it.
  await offer(page, /tent/).uncheck();
  await expect(field(page, "What 1 USD costs in CAD")).toHaveValue("1.40");
  await offer(page, /tent/).check();
  await rehearse(page);
  await expect(answer(page)).toContainText("CA$154.00");
});

test("a deadline with no time is the end of that day, and half a time is marked", async ({ page }) => {
  const day = inDays(5);
  await openForm(page, { "late.csv": `supplier,item,price,shipping,delivery\nA,tent,$100,0,${day}\n` });
  await item(page, 1).fill("tent");
  await field(page, "Budget").fill("200");
  await field(page, "Needed by").fill(day);
  await field(page, "Time (optional)").pressSequentially("06");
  await rehearse(page);
  await expect(field(page, "Time (optional)")).toHaveAccessibleDescription("Finish this time, or clear it.");
  await page.reload();
  expect((await rehearsed(page)).deadline).toBe(day);
  await expect(answer(page)).toContainText("Buy from A");
});

test("a past deadline is caught beside its field", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await item(page, 1).fill("tent");
  await field(page, "Budget").fill("200");
  await field(page, "Needed by").fill(inDays(-3));
  await expect(field(page, "Needed by")).toHaveAccessibleDescription(/That has passed/);
  await rehearse(page);
  await expect(field(page, "Needed by")).toBeFocused();
  await field(page, "Needed by").fill(inDays(3));
  await expect(field(page, "Needed by")).not.toHaveAttribute("aria-invalid");
});

test("focus moves to a new row, and to a neighbour when a row is removed", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await button(page, "Add an item").click();
  await expect(item(page, 2)).toBeFocused();
  await page.keyboard.type("stove\n");
  await expect(item(page, 3)).toBeFocused();
  await button(page, "Remove item 1").click();
  await expect(item(page, 1)).toBeFocused();
  await expect(item(page, 1)).toHaveValue("stove");
});

test("a list pasted twice does not double, and a line that cannot be read is not dropped", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await page.getByText("Paste a list instead").click();
  await field(page, "Your list").fill("2 tent\n9999999999 x stove");
  await button(page, "Use this list").click();
  await expect(item(page, 1)).toHaveValue("tent");
  await fillLimits(page, "500");
  await rehearse(page);
  await expect(field(page, "Your list")).toBeFocused();
  await field(page, "Your list").fill("2 tent");
  await button(page, "Use this list").click();
  await expect(page.getByText("Skipped")).toHaveCount(0);
  await expect(page.getByText("The list gave 1 item.")).toBeVisible();
  expect((await rehearsed(page)).items).toEqual([{ item: "tent", quantity: 2 }]);
});

test("every supplier's terms can be given, also where its catalog has its own", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await item(page, 1).fill("tent");
  await fillLimits(page, "200");
  await giveTerms(page, "A", { "Minimum order": "$500" });
  await giveTerms(page, "B", { "Free shipping over": "100", "Delivery time": "2-4" });
  await giveTerms(page, "Every supplier that does not say", { "Tax %": "10" });
  await rehearse(page);
  await expect(answer(page)).toContainText(/Buy from B.*\$141\.90/);
});

test("each problem of the request stands beside its field, in words for the page", async ({ page }) => {
  const bare = "supplier,item,price\nA,tent,€100\n";
  const torn = "supplier,item,price,shipping,delivery\nB,tent,$90,5,1 day\nB,stove,$20,7,1 day\n";
  await openForm(page, { "bare.csv": bare, "torn.csv": torn });
  await item(page, 1).fill("tent");
  await button(page, "Add an item").click();
  await item(page, 2).fill("stove");
  await field(page, "How many").last().fill("some");
  await giveTerms(page, "A", { "Free shipping over": "lots" });
  await page.getByText("More options").click();
  await field(page, "Time to decide").fill("soon");
  await page.getByText("More options").click();
  await rehearse(page);
  await expect(field(page, "How many").last()).toBeFocused();
  await expect(field(page, "Budget")).toHaveAccessibleDescription("Give the most that you would pay.");
  await expect(field(page, "Needed by")).toHaveAccessibleDescription("Choose the day by which you need it.");
  await expect(field(page, "Time to decide")).toHaveAccessibleDescription(/^The time to decide "soon"/);
  const term = (supplier: string, label: string) => group(page, supplier).getByLabel(label, { exact: true });
  await expect(term("A", "Free shipping over")).toHaveAccessibleDescription(/^The free-shipping threshold "lots"/);
  await expect(term("A", "Shipping")).toHaveAccessibleDescription("A gives no shipping fee. Give it here.");
  await expect(term("A", "Delivery time")).toHaveAccessibleDescription("A gives no delivery time. Give it here.");
  await expect(term("B", "Shipping")).toHaveAccessibleDescription(/torn.csv, line \d: B's shipping is.*right one here/);
  await expect(page.getByRole("main")).not.toContainText(terminalWords);
  await inspect(page, "request-problems");

  await field(page, "Budget").fill("200");
  await expect(field(page, "Budget")).not.toHaveAttribute("aria-invalid");
  await rehearse(page);
  await expect(field(page, "What 1 EUR costs in USD")).toHaveAccessibleDescription(/Give a rate/);
});

test("one press marks every problem, among them a fee's stray sign and a tax typed as a fraction", async ({ page }) => {
  await openForm(page, { "offers.csv": `${offers}C,tent,90,GBP,10,0,24h\n` });
  await item(page, 1).fill("tent");
  await button(page, "Add an item").click();
  await item(page, 2).fill("kayak");
  await expect(page.getByText("1 of 2 items can be bought.")).toBeVisible();
  await field(page, "Budget").fill("£200");
  await field(page, "Needed by").fill(inDays(-3));
  await giveTerms(page, "A", { Shipping: "€9.95", "Tax %": "0.2" });
  await rehearse(page);
  await expect(page.getByText("6 things to mend first.")).toBeVisible();
  await expect(field(group(page, "A"), "Shipping")).toHaveAccessibleDescription(/looks like EUR/);
  await expect(field(group(page, "A"), "Tax %")).toHaveAccessibleDescription(/Write 20% or 0.2%/);
});

test("a bad catalog row links to that catalog's editor", async ({ page }) => {
  await openForm(page, { "offers.csv": `${offers}C,tent,ask us,USD,1,0,1 day\n` });
  await item(page, 1).fill("tent");
  await fillLimits(page, "200");
  await rehearse(page);
  const catalog = group(page, "offers.csv");
  await expect(catalog).toBeFocused();
  await expect(catalog).toContainText(/ine 4.*"ask us"/);
  await link(catalog, "Edit the catalog").click();
  await expect(button(page, "Save as a new revision")).toBeVisible();
});

test("a question about a column is answered beside its catalog", async ({ page }) => {
  await openForm(page, {
    "cases.csv": "supplier,item,price,Inner,shipping,delivery\nA,cup,$12,6,0,1 day\nA,mug,$9,4,0,1 day\n",
  });
  await item(page, 1).fill("cup");
  await field(page, "How many").fill("12");
  await fillLimits(page, "200");
  await rehearse(page);
  const catalog = group(page, "cases.csv");
  await expect(catalog).toContainText('What does the column "Inner" mean?');
  await expect(page.getByRole("main")).not.toContainText(terminalWords);
  await inspect(page, "request-column");
  await catalog.getByRole("combobox", { name: /Inner/ }).selectOption("pack");
  await button(catalog, "Use these columns").click();
  await expect(offer(page, /pack of 6/)).toBeChecked();
  await rehearse(page);
  await expect(answer(page)).toContainText("$24.00");
});

test("an item that nobody sells can be searched for or removed", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await item(page, 1).fill("tent");
  await button(page, "Add an item").click();
  await item(page, 2).fill("kayak");
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(item(page, 2)).toBeFocused();
  await expect(item(page, 2)).toHaveAccessibleDescription(/Tick an offer, search for one, or remove the item/);
  await expect(group(page, "Offers for kayak").getByLabel("Search the offers")).toBeVisible();
  await button(page, "Remove item 2").click();
  await rehearse(page);
  await expect(answer(page)).toContainText("Buy from A");
});

test("a feed that ships by country asks for the country, and its express is then used", async ({ page }) => {
  const services = "US::Ground:5 USD:0:1:20:20,US::Express:14 USD:0:0:1:1";
  await openForm(page, { "pantry.tsv": `id\tprice\tshipping\nrice\t12 USD\t${services}\n` });
  await item(page, 1).fill("rice");
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(field(page, "Country")).toHaveAccessibleDescription(/by country \(US\).*Choose it here/);
  await link(page, "Start").click();
  await expect(field(page, "Shipping from pantry")).toHaveCount(0);
  await field(page, "Deliver to which country?").selectOption("US");
  await link(page, /^Next/).click();
  await rehearse(page);
  await expect(answer(page).locator(".says span").first()).toContainText("Express");
});
