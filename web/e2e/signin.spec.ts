import { inspect } from "./support/inspect";
import { inGroup } from "./support/issuer";
import { acceptButton, answer, button, check, download, file, link, offers } from "./support/steps";
import { test } from "./support/team";
import { expect } from "./support/test";

const signIn = "Continue to sign in";

test("a user signs in, decides and signs out, and anyone can check the brief", async ({ page }) => {
  await page.goto("/runs?status=open");
  await expect(button(page, signIn)).toBeVisible();
  await inspect(page, "sign-in");
  await button(page, signIn).click();
  await expect(page.getByLabel("Status")).toHaveValue("open");
  await expect(page.getByRole("banner")).toContainText("buyer@example.com");

  await link(page, "Start").click();
  await button(page, /Family camping trip/).click();
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted by buyer@example.com");
  await page.reload();
  const brief = await download(page, "Printable brief");
  const bundle = await download(page, /zip/);

  await button(page, "Sign out").click();
  await page.waitForURL("/");
  await link(page, "check a brief").click();
  await expect(await check(page, brief)).toContainText("is intact");
  await expect(await check(page, bundle)).toContainText("needs an account");
});

test("a session is renewed until the issuer refuses", async ({ page, issuer }) => {
  await page.goto("/runs");
  await button(page, signIn).click();
  await expect(page.getByText("Nothing has been rehearsed yet")).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("buyer@example.com");
  await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
  await link(page, "Start").click();
  await expect(button(page, /Family camping trip/)).toBeVisible();
  expect(issuer.conduct.refreshes).toBe(1);

  issuer.revoke();
  await page.clock.setSystemTime(Date.now() + 4 * 3_600_000);
  await link(page, "Catalogs").click();
  await expect(button(page, signIn)).toBeVisible();
});

test("a sign-in that is refused, or gives no role, keeps the link for the next attempt", async ({ page, issuer }) => {
  const address = "/runs?status=open#main";
  await page.goto(address);
  for (const [field, says] of [
    ["error", "The sign-in service refused"],
    ["state", "was not started in this tab"],
    ["nonce", "answered another sign-in"],
  ] as const) {
    issuer.conduct[field] = "another";
    await button(page, signIn).click();
    await expect(page.getByRole("alert")).toContainText(says);
    await expect(button(page, "Sign out")).toHaveCount(0);
    issuer.conduct[field] = undefined;
  }
  issuer.conduct.user = inGroup("visitor");
  await button(page, signIn).click();
  await Promise.all([page.waitForEvent("load"), button(page, "Sign out, to sign in again").click()]);
  issuer.conduct.user = inGroup("buyer");
  await button(page, signIn).click();
  await expect(page.getByLabel("Status")).toHaveValue("open");
  await expect(page).toHaveURL(address);
});

test("a draft waits for its owner, and is not shown to the next person", async ({ page, issuer }) => {
  await page.goto("/");
  await button(page, signIn).click();
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(file("offers.csv", offers));
  await link(page, /^Next/).click();
  await page.getByLabel("Item 1", { exact: true }).fill("a surprise");

  issuer.revoke();
  await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
  await page.reload();
  issuer.conduct.user = inGroup("member");
  await button(page, signIn).click();
  await expect(page.getByText("There are no offers to choose from yet")).toBeVisible();

  await Promise.all([page.waitForEvent("load"), button(page, "Sign out").click()]);
  issuer.conduct.user = inGroup("buyer");
  await page.goto("/request");
  await button(page, signIn).click();
  await expect(page.getByLabel("Item 1", { exact: true })).toHaveValue("a surprise");
});

test("somebody who signs in is told that episodes are withheld, and not that there are none", async ({ page }) => {
  await page.goto("/episodes");
  await button(page, signIn).click();
  await expect(page.getByRole("main")).toContainText(/Episodes are not shown here.*--share-episodes/);
  await expect(page.getByRole("main")).not.toContainText("No agent has been tested");
});
