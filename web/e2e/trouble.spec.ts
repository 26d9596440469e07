import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Api, Report } from "../src/api/types";
import { inspect } from "./support/inspect";
import {
  acceptButton,
  answer,
  button,
  link,
  offers,
  putCatalog,
  region,
  startExample,
  startRun,
} from "./support/steps";
import { expect, test } from "./support/test";

test("when nothing qualifies, nothing can be accepted", async ({ page }) => {
  await page.goto(await startRun(page, offers, { budget: "100 USD" }));
  await expect(answer(page)).toContainText("Nothing qualifies");
  await expect(answer(page)).toContainText("$19.00 over budget");
  await expect(acceptButton(page)).toHaveCount(0);
  await inspect(page, "nothing-qualifies");
});

test("an incomplete run recommends nothing, and cannot be accepted", async ({ page }) => {
  const path = await startRun(page, offers);
  // Evidence cannot be lost on cue between two stages of a real run, so its answers are rewritten as they would be.
  await page.route(`**/api${path}`, async (route) => {
    const json = await (await route.fetch()).json();
    const incomplete = { status: "incomplete", standing: { ...json.standing, state: "incomplete", plan: undefined } };
    await route.fulfill({ json: { ...json, ...(json.result && incomplete) } });
  });
  await page.route(`**/api${path}/report`, async (route) => {
    const json: Report = await (await route.fetch()).json();
    const lost = (c: Api["Counts"]) => ({ met: 0, stopped: 0, missed: 0, unverified: c.met + c.stopped + c.missed });
    for (const plan of json.plans) {
      Object.assign(plan, {
        qualifies: false,
        required: lost(plan.required),
        stress: lost(plan.stress),
        breaking_points: [],
      });
      for (const result of plan.results) result.outcome = "unverified";
    }
    json.coverage.unverified = json.coverage.cells;
    const none = {
      complete: false,
      recommended: null,
      most_robust: undefined,
      trade_offs: [],
      answer: "No plan can be recommended.",
    };
    await route.fulfill({ json: { ...json, ...none } });
  });
  await page.goto(path);
  await expect(answer(page)).toContainText("The evidence is incomplete");
  await expect(link(page, /^Unverified ?: A; Nothing goes wrong$/)).toBeVisible();
  await expect(page.getByText("Does not qualify")).toHaveCount(0);
  await expect(region(page, "Your decision")).toContainText("Some of what we tried could not be verified");
  await expect(acceptButton(page)).toHaveCount(0);
  await inspect(page, "incomplete");
  await button(answer(page), "Rehearse again").click();
  await expect(acceptButton(page)).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
});

test("a report expires by the server's clock, whatever the browser's says", async ({ page }) => {
  await page.clock.setSystemTime(Date.now() + 86_400_000);
  await page.goto(await startRun(page, offers));
  await expect(answer(page).getByRole("timer")).toHaveText(/^1\d:\d\d left/);

  await page.clock.setSystemTime(Date.now() - 86_400_000);
  const run = await startRun(page, offers, { valid_for: "3s" });
  await page.goto(run);
  await expect(region(page, "Your decision")).toContainText("It expired before a plan was accepted");
  await expect(acceptButton(page)).toHaveCount(0);
  await inspect(page, "expired");
  await button(region(page, "Your decision"), "Rehearse again").click();
  await expect(page).not.toHaveURL(run);
  await expect(answer(page)).toContainText("Buy from A");
});

test("a source edited before accepting shows its difference", async ({ page }) => {
  // Holds back the page's own early look, so that it is the accept that finds the change.
  await page.route("**/changes", () => {});
  await page.goto(await startRun(page, offers));
  await expect(acceptButton(page)).toBeVisible();
  await putCatalog(page, offers.replace("109.00", "139.00"));
  await acceptButton(page).click();
  const decision = region(page, "Your decision");
  await expect(decision).toContainText("A's tent went from $109.00 to $139.00");
  await expect(acceptButton(page)).toHaveCount(0);
  await inspect(page, "changed");

  await page.unroute("**/changes");
  await expect(async () => {
    await page.reload();
    await expect(decision).toContainText("A's tent went from $109.00 to $139.00", { timeout: 2000 });
  }).toPass();
  await button(decision, "Rehearse again").click();
  await expect(answer(page)).toContainText("Buy from B");
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
});

test("damaged evidence tells no story and yields no brief", async ({ page, server }) => {
  await startExample(page);
  const folder = join(server.data, "evidence", "simulate");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((n) => n.endsWith(".jsonl"))) {
    const path = join(folder, name);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("14900", "14800"));
  }
  await acceptButton(page).click();
  await expect(region(page, "Your decision").getByRole("alert")).toContainText(/evidence|journal/);
  await expect(button(page, "Rehearse again")).toBeVisible();
  await link(page, /^Works ?: A; Nothing goes wrong$/).click();
  await expect(page.getByRole("alert")).toContainText(/evidence|journal/);
  await expect(page.getByRole("list", { name: "Steps" })).toHaveCount(0);
  await inspect(page, "damaged");
  await page.goto(`${new URL(page.url()).pathname.replace(/cell$/, "brief")}`);
  await expect(page.getByRole("alert")).toContainText(/no brief/);
});

test("the page waits for a server that goes away, and carries on", async ({ page, server }) => {
  await startExample(page);
  await server.stop();
  await acceptButton(page).click();
  const banner = page.getByText("The server is not answering");
  await expect(banner).toBeVisible();
  await expect(answer(page)).toContainText("Buy from A");
  await link(page, "History").click();
  await expect(button(page, "Try again")).toBeVisible();
  await inspect(page, "away");

  await server.start();
  await expect(banner).toHaveCount(0);
  await link(page, /Family camping trip/).click();
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
});

test("a run shows its progress and asks the server to cancel", async ({ page }) => {
  const path = await startRun(page, offers);
  // A real run this small ends before it can be seen, so its answers are held at one moment.
  const again = { action: "again", says: "Rehearse it again.", command: "rehearsal again" };
  let stage: { status: string; progress?: object; failure?: object } = {
    status: "running",
    progress: { stage: "simulating", cells: 12_000, verified: 4500 },
  };
  await page.route(`**/api${path}`, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({
      json: {
        ...json,
        result: undefined,
        ...stage,
        standing: { ...json.standing, state: stage.status, next: [again] },
      },
    });
  });
  await page.goto(path);
  await expect(page.getByText("4,500 of 12,000 tries verified")).toBeVisible();
  await inspect(page, "progress");
  const [reply] = await Promise.all([page.waitForResponse(`**/api${path}/cancel`), button(page, "Cancel").click()]);
  expect(reply.status()).toBe(200);
  stage = { status: "cancelled", failure: { code: "cancelled", message: "Cancelled." } };
  await expect(button(page, "Rehearse again")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
});

test("an address that names nothing says so", async ({ page }) => {
  await page.goto("/runs/nothing");
  await expect(page.getByRole("alert")).toContainText("nothing");
  await page.goto("/nowhere");
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
});
