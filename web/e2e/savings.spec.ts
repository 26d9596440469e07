import { item, openForm, rehearse } from "./support/form";
import { inspect } from "./support/inspect";
import { field, group } from "./support/offers";
import { acceptButton, answer, button, download, fillLimits, inDays, link, region, startRun } from "./support/steps";
import { expect, test } from "./support/test";

test("one more soap is a hint while extra units are off, and one click allows it", async ({ page }) => {
  const soap = "supplier,item,price,currency,shipping,free_shipping_over,delivery\nA,soap,4.90,USD,9.99,35,2 days\n";
  await page.goto(await startRun(page, soap, { items: [{ item: "soap", quantity: 7 }], extra_units: false }));
  await expect(answer(page)).toContainText(/\$44\.29.*one more soap.*\$5\.09/i);
  await button(answer(page), /^Allow extra units/).click();
  await expect(answer(page)).toContainText(/\$39\.20.*One more soap saves \$5\.09/);
  await expect(region(page, "What to buy where")).toContainText("8 × soap (1 extra)");
  await expect(button(page, /^Allow extra units/)).toHaveCount(0);
});

test("a code and express shipping go from the form to the order sheet, and come back when it is reopened", async ({
  page,
}) => {
  await openForm(page, { "a.csv": "supplier,item,price,currency,shipping,delivery\nA,tent,100,USD,5,9 days\n" });
  await item(page, 1).fill("tent");
  await page.getByLabel("Budget").fill("200");
  await page.getByLabel("Needed by").fill(inDays(4));
  await region(page, "Suppliers' terms").locator("summary").first().click();
  const terms = group(page, "A");
  await button(terms, "Add a discount code").click();
  await page.keyboard.type("<b>TEN\n10\n50\n");
  await page.keyboard.press("Tab");
  await page.keyboard.type("\nExpress\n20\n1\n");
  await page.reload();
  await rehearse(page);
  await expect(field(terms, "Takes off")).toBeFocused();
  await expect(field(terms, "Takes off")).toHaveAccessibleDescription(/Write 10% or 10 USD/);
  await field(terms, "Takes off").fill("110%");
  await rehearse(page);
  await expect(field(terms, "Takes off")).toHaveAccessibleDescription(/110%/);
  await field(terms, "Takes off").fill("10%");
  await page.getByRole("switch", { name: "A shop refuses my discount code" }).check();
  await page.getByRole("switch", { name: /^Buy extra units/ }).uncheck();
  await inspect(page, "code-form");
  await rehearse(page);

  const bill = /code: <b>TEN · Shipping: Express.*\$100\.00.*Discount -\$10\.00.*Shipping \$20\.00.*\$110\.00/;
  await expect(region(page, "What to buy where")).toContainText(bill);
  await acceptButton(page).click();
  await expect(region(page, "Buy it by hand")).toContainText(bill);
  expect((await download(page, /^CSV/)).buffer.toString()).toContain("<b>TEN");
  await button(page, /^Try a dry run/).click();
  await expect(page.getByRole("list", { name: "Receipts" })).toContainText("code: <b>TEN · Shipping: Express");

  // Without its draft, the form has only the run to go by.
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await link(page, "Change the request").click();
  await expect(field(terms, "Code")).toHaveValue("<b>TEN");
  await expect(field(terms, "Way to ship")).toHaveValue("Express");
  await expect(page.getByRole("switch", { name: "A shop refuses my discount code" })).toBeChecked();
  await expect(page.getByRole("switch", { name: /^Buy extra units/ })).not.toBeChecked();
  await expect(region(page, "Also in this request")).toHaveCount(0);
});

const gear = `supplier,item,price,currency,shipping,delivery
A,tent,100,USD,0,2 days
A,mat,30,USD,0,2 days
B,stove,40,USD,0,2 days
`;

test("optional items are bought in the order of preference, and the report says what was left out", async ({
  page,
}) => {
  const list = "item,quantity,optional\ntent,1,\nmat,1,yes\nstove,1,\nzeppelin,1,yes\n";
  await openForm(page, { "a.csv": gear, "list.csv": list }, ["list.csv"]);
  await expect(page.getByRole("switch", { name: /Optional ?: item 2/ })).toBeChecked();
  await page.getByRole("switch", { name: /Optional ?: item 3/ }).check();
  await button(page, "Move up item 3").press("Enter");
  await expect(item(page, 2)).toHaveValue("stove");
  await expect(button(page, "Move down item 2")).toBeFocused();
  await fillLimits(page, "150");
  await rehearse(page);
  await expect(region(page, "What to buy where")).toContainText(
    /tent.*From B.*stove.*Left out.*mat.*budget.*zeppelin/i,
  );
  for (const top of [answer(page), region(page, "What could go wrong"), region(page, "Ways to buy")])
    await expect(top).not.toContainText(/\b(cells?|conditions?|required|stress)\b/i, { useInnerText: true });
  await inspect(page, "optional-report");
  await acceptButton(page).click();
  const trouble = region(page, "If something goes wrong");
  await trouble
    .getByText(/^\d+\. If B .*without stove/)
    .first()
    .click();
  await expect(trouble).toContainText("This drops what was to be ordered from B. You go without stove.");
});

test("a plan over the budget shows its price, and a remedy is one click", async ({ page }) => {
  await page.goto(await startRun(page, gear, { items: ["tent", "mat"], budget: "120 USD" }));
  await expect(region(page, "What it costs")).toContainText("$130.00, $10.00 over the budget");
  await expect(region(page, "Ways to buy")).toContainText(/\$130\.00Would arrive/);
  await button(answer(page), /^Raise the budget/).click();
  await expect(acceptButton(page)).toContainText("$130.00 as planned");
});
