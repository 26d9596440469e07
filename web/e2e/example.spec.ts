import { rmSync } from "node:fs";
import { inspect } from "./support/inspect";
import { acceptButton, answer, button, check, download, file, link, region, startExample } from "./support/steps";
import { expect, test } from "./support/test";

test("the example leads to a brief that survives a reload and passes its check", async ({ page, server }) => {
  await page.goto("/");
  await expect(button(page, /Family camping trip/)).toBeVisible();
  await inspect(page, "start");
  await startExample(page);
  await expect(answer(page)).toContainText("Buy from A, with fallbacks");
  await expect(answer(page)).toContainText("B costs $30.00 more");
  await expect(link(page, /^Called off ?: A; A sells out of tent$/)).toBeVisible();
  await expect(region(page, "Not tested")).toContainText("Two mishaps at once");
  await inspect(page, "report");

  await page.getByRole("radio", { name: "C", exact: true }).check();
  await expect(region(page, "Your decision")).toContainText("cannot be accepted");
  await page.getByRole("radio", { name: "B", exact: true }).check();
  await expect(acceptButton(page)).toHaveText(/“B”: \$179\.00 as planned, at most \$196\.90.*Nothing will be ordered/);
  await acceptButton(page).click();
  await expect(region(page, "Buy it by hand")).toContainText("no more than $196.90");
  await page.getByRole("checkbox", { name: /tent/ }).check();
  await inspect(page, "brief");

  const printable = await download(page, "Printable brief");
  const bundle = await download(page, /evidence \(zip/);
  const json = await download(page, "Brief as JSON");
  expect(JSON.parse(json.buffer.toString()).plan.id).toBe("B");
  expect((await download(page, /^CSV/)).buffer.toString()).toContain(
    "1,B,lantern,lantern,lantern,2,1,2,2,20.00,40.00,44.00,USD",
  );

  await page.reload();
  await expect(page.getByRole("checkbox", { name: /tent/ })).toBeChecked();
  expect(await download(page, "Brief as JSON")).toEqual(json);
  await link(page, "The report").click();
  await expect(region(page, "Your decision")).toContainText("“B” was accepted by Test buyer");
  await expect(acceptButton(page)).toHaveCount(0);
  await inspect(page, "accepted");

  await link(page, "Check a brief").click();
  for (const sound of [printable, json, bundle])
    await expect(await check(page, sound)).toContainText(`${sound.name} is intact.`);
  await inspect(page, "verify");
  const forged = file("forged.html", printable.buffer.toString().replace("$179.00", "$17.90"));
  await expect(await check(page, forged)).toContainText("forged.html failed the check");
  await inspect(page, "verify-failed");

  // With its data gone, the server has a new key.
  await server.stop();
  rmSync(server.data, { recursive: true });
  await server.start();
  await expect(await check(page, json)).toContainText("is intact, but this server did not sign it");
});

test("a cell tells its story at an address of its own", async ({ page }) => {
  await startExample(page);
  await link(page, /^Works ?: B; The reply to each payment is lost$/).click();
  await page.reload();
  const steps = page.getByRole("list", { name: "Steps" });
  await expect(steps).toContainText(
    /pays B.*charges \$179\.00.*No answer comes.*asks B about the same order.*charged once/,
  );
  await expect(steps).toContainText("Mishap:");
  await expect(steps.getByRole("listitem").last()).toContainText(/\$179\.00 spent.*\$0\.00 reserved/);
  await inspect(page, "story");
  await button(page, "Show the raw journal").click();
  await expect(steps).toContainText('"prev":');

  await link(page, "The report").click();
  await link(page, /^Browse all/).click();
  const cells = page.getByRole("list", { name: "Cells" }).getByRole("listitem");
  await expect(cells).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(cells.nth(50)).toBeVisible();
  await page.getByLabel("Plan").selectOption("cheapest");
  await page.getByLabel("Outcome").selectOption("failed");
  await expect(cells).toHaveText([/A delivers 24 h late/]);
  await inspect(page, "cells");
});

test("a declined run keeps its reason, and the history finds it", async ({ page }) => {
  await page.goto("/runs");
  await expect(page.getByText("Nothing has been rehearsed yet")).toBeVisible();
  await startExample(page);
  await startExample(page);
  await page.getByText("Decline instead").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.type("The trip is off\n");
  await expect(page.getByText("Test buyer declined it. The trip is off")).toBeVisible();

  await link(page, "History").click();
  const runs = page.getByRole("list", { name: "Rehearsals" }).getByRole("listitem");
  await expect(runs).toHaveCount(2);
  await inspect(page, "history");
  await page.getByLabel("Status").selectOption("declined");
  await page.reload();
  await expect(runs).toHaveText([/Declined/]);
  await page.getByLabel("Title or id").fill("piano");
  await expect(page.getByText("No rehearsal matches")).toBeVisible();
});
