import { inspect } from "./support/inspect";
import { acceptButton, answer, button, link, offers, putCatalog, region, startRun } from "./support/steps";
import { expect, test } from "./support/test";

test("rehearsing again says what moved and what it cost", async ({ page }) => {
  const first = await startRun(page, offers);
  await page.goto(first);
  await expect(answer(page)).toContainText("$119.00");
  await expect(region(page, "Since last time")).toHaveCount(0);

  await putCatalog(page, offers.replace("109.00", "140.00"));
  // A report that is only seconds old looks for changes when it is accepted, and not before.
  await acceptButton(page).click();
  await button(page, "Rehearse again").first().click();
  const moved = region(page, "Since last time");
  await expect(moved).toContainText("It costs $139.00 now, $20.00 more than the $119.00 of before.");
  await expect(moved.getByRole("listitem").first()).toHaveText(
    "tent A's price went from $109.00 to $140.00. It is now 1 × tent from B, in place of 1 × tent from A.+$20.00",
  );
  await expect(acceptButton(page)).toBeVisible();
  await inspect(page, "since-last-time");
  await link(moved, /^Open the rehearsal of/).click();
  await expect(page).toHaveURL(new RegExp(`${first}$`));
});
