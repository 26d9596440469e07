import { item, offer, openForm, rehearse, rehearsed } from "./support/form";
import { inspect } from "./support/inspect";
import { card, drop, field, nextLink, priceList, store } from "./support/offers";
import { answer, button, inDays, link, offers, putCatalog, region, startExample, startRun } from "./support/steps";
import { expect, test } from "./support/test";

const reopening = (path: string) => `/request?from=${new URL(path, "http://host").pathname.split("/").at(-1)}`;

test("a run reopens after its deadline, to change a quantity, the budget and the deadline", async ({ page }) => {
  const run = await startRun(page, offers, {
    items: [{ item: "shelter", offers: [{ supplier: "B", key: "tent" }] }],
    order_at: inDays(-40),
    deadline: `${inDays(-30)} 18:00`,
    suppliers: { b: { shipping: 4, cutoff: "14:00" } },
  });
  await page.goto(reopening(run));
  await expect(offer(page, /tent.*\$129\.00/)).toBeChecked();
  await expect(field(page, "Needed by")).toHaveAccessibleDescription(/That has passed/);
  await field(page, "How many").fill("2");
  await field(page, "Budget").fill("300");
  await field(page, "Needed by").fill(inDays(9));
  await page.reload();
  expect(await rehearsed(page)).toMatchObject({
    deadline: `${inDays(9)} 18:00`,
    suppliers: { B: { shipping: "4 USD", cutoff: "14:00" } },
  });
  await expect(answer(page)).toContainText(/Buy from B.*\$262\.00/);
  await expect(page.getByRole("region", { name: /since/i })).toContainText("$129.00");
});

test("reopening asks before it replaces a request in progress", async ({ page }) => {
  const run = await startRun(page, offers);
  await openForm(page, { "other.csv": offers });
  await item(page, 1).fill("hammock");
  await page.goto(reopening(run));
  await expect(page.getByText("It asks for hammock.")).toBeVisible();
  await button(page, "Keep mine").click();
  await expect(item(page, 1)).toHaveValue("hammock");
  await page.goto(reopening(run));
  await button(page, "Replace it").click();
  await expect(item(page, 1)).toHaveValue("tent");
});

test("what the form has no control for is kept, shown, marked and removable", async ({ page }) => {
  const conditions = [{ kind: "stock_out", supplier: "B", item: "tent" }, { kind: "throttled" }];
  await page.goto(
    reopening(await startRun(page, `${offers}A,stove,20,USD,5,10,24h\n`, { plans: ["A", "B"], conditions })),
  );
  const kept = region(page, "Also in this request");
  await expect(kept.getByRole("listitem")).toHaveText([
    /A shop runs out.*supplier B/,
    /tried, each by itself: A and B/,
  ]);
  await expect(page.getByRole("switch", { name: "A shop is too busy" })).toBeChecked();
  await button(page, "Add an item").click();
  await item(page, 2).fill("stove");
  await rehearse(page);
  await expect(kept.getByRole("listitem").last()).toContainText("B does not sell stove");
  await inspect(page, "request-reopened");
  await button(kept, /^Remove: Only these/).click();
  const request = await rehearsed(page);
  expect(request.conditions).toEqual(conditions);
  expect(request).not.toHaveProperty("plans");
});

test("an example reopens, and gives the same answer", async ({ page }) => {
  await startExample(page);
  const headline = await answer(page).getByRole("heading").last().innerText();
  await page.goto(reopening(page.url()));
  await rehearse(page);
  await expect(answer(page).getByRole("heading").last()).toHaveText(headline);
});

test("a ticked offer that has left its catalog says so, beside what else would do", async ({ page }) => {
  const shelter = (sku: string) => `supplier,sku,title,price,shipping,delivery\nA,${sku},Dome tent,$90,0,1 day\n`;
  const run = await startRun(page, shelter("T1"), {
    items: [{ item: "tent", offers: [{ supplier: "A", key: "T1" }] }],
  });
  await putCatalog(page, shelter("T2"));
  await page.goto(reopening(run));
  await expect(offer(page, /T1.*No longer offered/)).toBeChecked();
  await expect(page.getByText("0 of 1 item can be bought.")).toBeVisible();
  await offer(page, /Dome tent.*T2/).check();
  await rehearse(page);
  await expect(item(page, 1)).toHaveAccessibleDescription(/"T1"\. Untick it below\./);
  await offer(page, /No longer offered/).click();
  expect((await rehearsed(page)).items).toMatchObject([{ offers: [{ key: "T2" }] }]);
});

test("a new version of a catalog that somebody else has renamed takes the old one's place", async ({ page }) => {
  const run = await startRun(page, offers);
  await page.goto(reopening(run));
  await expect(item(page, 1)).toHaveValue("tent");
  await link(page, "The offers").click();
  await expect(await page.request.post("/api/catalogs/offers.csv/rename", { data: { name: "Tents" } })).toBeOK();
  await button(page, "Drop files").click();
  await drop(page, "offers.csv", offers.replace("109.00", "99.00"));
  await page.getByLabel("A new version of Tents").check();
  await button(page, "Add the file").click();
  await nextLink(page).click();
  expect((await rehearsed(page)).catalogs).toEqual([{ stored: "Tents" }]);
});

test("a new answer about a column takes the place of the earlier request's", async ({ page }) => {
  const catalogs = [{ stored: "offers.csv", columns: { Inner: "pack" } }];
  const cases = "supplier,item,price,currency,Inner,shipping,delivery\nA,tent,12,USD,6,0,1 day\n";
  await page.goto(reopening(await startRun(page, cases, { catalogs, items: ["6 tent"] })));
  await expect(offer(page, /pack of 6/)).toBeChecked();
  await link(page, "The offers").click();
  await button(page, "Check the columns").click();
  await field(page, "Inner").selectOption("ignore");
  await button(page, "Use these columns").click();
  await nextLink(page).click();
  await rehearse(page);
  await expect(answer(page)).toContainText("$72.00");
});

test("what a tab held before an upgrade is still there", async ({ page }) => {
  await store(page, "shop.csv", "supplier,sku,title,price,delivery\nPeak Co,T1,Dome tent,$90,1 day\n");
  const request = {
    ...{ title: "", budget: "200", currency: "USD", timezone: "UTC", country: "US", postalCode: "89501" },
    ...{ survive: [], twoAtOnce: false, tolerance: "", validFor: "", deadline: `${inDays(9)}T18:00` },
    catalogs: [{ stored: "shop.csv" }],
    answers: { "suppliers.Peak Co.shipping": "7" },
    items: [{ id: "1", name: "shelter", quantity: "2", anyOf: ["T1"] }],
  };
  const products = [{ id: "3", title: "mat", price: "20", delivery: inDays(3), url: "" }];
  const typing = { currency: "EUR", shops: [{ id: "2", supplier: "Berg", shipping: "5", tax: "", products }] };
  await page.goto("/");
  await page.evaluate((stored) => void Object.assign(sessionStorage, stored), {
    "rehearsal.draft/1": JSON.stringify(request),
    "rehearsal.typing/1": JSON.stringify(typing),
  });
  await page.reload();
  await expect(field(page, "Shop")).toHaveValue("Berg");
  await expect(field(page, "Prices are in")).toHaveValue("EUR");
  await page.goto("/request");
  expect(await rehearsed(page)).toMatchObject({
    deadline: `${inDays(9)} 18:00`,
    destination: { postal_code: "89501" },
  });
  await expect(answer(page)).toContainText("$187.00");
});

test("an item that next month's list no longer has is asked about", async ({ page }) => {
  await page.goto(reopening(await startRun(page, priceList(100), { items: ["tent", "mat"] })));
  await link(page, "The offers").click();
  await button(page, "Drop files").click();
  await drop(page, "list.txt", "2 tent\n");
  await nextLink(page).click();
  await expect(card(page, "list.txt").locator(":focus")).toContainText(/1 item that list.txt does not.*mat/);
  await button(page, "Remove it").click();
  await nextLink(page).click();
  await expect(page.getByLabel(/^Item \d+$/)).toHaveCount(1);
  await expect(field(page, "How many")).toHaveValue("2");
});

test("a reopened run's terms and ticks follow a supplier and a catalog that were renamed since", async ({ page }) => {
  const data = "item,price,currency,delivery\ntent,100,USD,2 days\n";
  const run = await startRun(page, data, {
    items: [{ item: "shelter", offers: [{ supplier: "offers", key: "tent" }] }],
    suppliers: { offers: { shipping: 7 } },
  });
  await store(page, "offers.csv", data, { supplier: "Trailhead" });
  await expect(await page.request.post("/api/catalogs/offers.csv/rename", { data: { name: "Tents" } })).toBeOK();
  await page.goto(reopening(run));
  expect((await rehearsed(page)).catalogs).toEqual([{ stored: "Tents" }]);
  await expect(answer(page)).toContainText(/Buy from Trailhead.*\$107\.00/);
});
