import type { Locator } from "@playwright/test";
import { inspect } from "./support/inspect";
import { acceptButton, answer, link, offers, region, startRun } from "./support/steps";
import { expect, test } from "./support/test";

test("the chosen plan lasts through every way to a cell and back, and cells are filtered by a required condition", async ({
  page,
}) => {
  await page.goto(await startRun(page, offers, { plans: ["A", "B"], conditions: ["lost_reply"] }));
  await page.getByRole("radio", { name: "B", exact: true }).check();
  const ways = [
    page.getByRole("table").getByRole("link", { name: /: A; Nothing goes wrong/i }),
    region(page, "What could go wrong").getByRole("link").first(),
    region(page, "Breaking points").getByRole("link").first(),
  ];
  for (const way of ways) {
    await way.click();
    await expect(page.getByRole("list", { name: "Steps" })).toBeVisible();
    await link(page, "The report").click();
    await expect(acceptButton(page)).toContainText("$139.00");
  }

  await link(page, /^Browse all/).click();
  const cells = page.getByRole("list", { name: "Cells" }).getByRole("link");
  await page.getByLabel("Plan").selectOption("A");
  await page.getByLabel("Condition").selectOption({ label: "Nothing goes wrong" });
  await page.reload();
  await expect(cells).toHaveText([/^Nothing goes wrong/]);
  await page.getByLabel("Condition").selectOption({ label: "Any that is required" });
  await expect(cells).toHaveText([/^Nothing goes wrong/, /reply/]);
  await cells.last().click();
  await page.reload();
  await link(page, "The report").click();
  await expect(acceptButton(page)).toContainText("$139.00");
  await page.goBack();
  await page.goBack();
  await link(page, "The report").click();
  await expect(acceptButton(page)).toContainText("$139.00");
});

/** Says whether a price takes one line, and stays inside its paragraph. */
const fits = (price: Locator) =>
  price.evaluate((element) => {
    const text = document.createRange();
    text.selectNodeContents(element.firstElementChild ?? element);
    return text.getClientRects().length === 1 && text.getBoundingClientRect().width <= element.clientWidth;
  });

test("a long headline price keeps to one line at every width", async ({ page }) => {
  const dear = "supplier,item,price,currency,shipping,delivery\nA,tent,8888888888.88,MXN,0,24h\n";
  await page.goto(await startRun(page, dear, { budget: "9999999999 MXN" }));
  async function expectToFit(...prices: Locator[]) {
    for (const width of [320, 840, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      for (const price of prices) expect(await fits(price), `at ${width} px`).toBe(true);
    }
  }
  const headline = answer(page).locator(".figure");
  await expect(headline).toHaveText("MX$8,888,888,888.88");
  await expectToFit(headline, page.locator(".price").first());
  if (process.env.SCREENSHOTS) await inspect(page, "long-price");
  await acceptButton(page).click();
  await page.waitForURL(/brief$/);
  await expectToFit(headline);
});
