import { item, offer, openForm, rehearse, rehearsed } from "./support/form";
import { inspect } from "./support/inspect";
import { field } from "./support/offers";
import { answer, button, inDays, offers, region, startExample, startRun } from "./support/steps";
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
