import { execFileSync } from "node:child_process";
import type { Api } from "../src/api/types";
import { inspect } from "./support/inspect";
import {
  acceptButton,
  answer,
  button,
  check,
  download,
  file,
  inDays,
  link,
  offers,
  region,
  startRun,
} from "./support/steps";
import { expect, test } from "./support/test";

test.use({ env: { REHEARSAL_APPLY: "on" } });

test("every screen names the plan that was accepted, and when its brief expires", async ({ page }) => {
  const run = await startRun(page, offers, { order_at: `${inDays(5)} 12:00` });
  await page.goto(`${run}?plan=B`);
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
  const { expires_at }: Api["Brief"] = await (await page.request.get(`/api${run}/brief`)).json();
  const format = { dateStyle: "medium", timeStyle: "short", timeZone: "America/Los_Angeles" } as const;
  const expiry = new Date(expires_at).toLocaleString("en-US", format).replace(/\s/g, " ");
  await expect(answer(page)).toContainText(`This brief expires ${expiry}`);
  await inspect(page, "brief-expiry");
  await link(page, "The report").click();
  await expect(answer(page)).toContainText(/was accepted.*Buy from B.*\$139\.00/);
  await link(page, "History").click();
  const row = page.getByRole("list", { name: "Rehearsals" });
  await expect(row).toContainText(/accepted plan B \(\$139\.00\).*Accepted/);
  await expect(row).not.toContainText("$119.00");
  await link(row, "Have Rehearsal buy it").click();
  await expect(button(page, "Apply this plan…")).toBeVisible();
});

test("a brief that expires on screen stops offering to buy, and still takes a record", async ({ page }) => {
  const run = await startRun(page, offers, { valid_for: "8s" });
  const accept = () => page.request.post(`/api${run}/accept`, { data: { plan: "A" } });
  await expect.poll(async () => (await accept()).ok(), { intervals: [50] }).toBe(true);
  await page.goto(`${run}/brief`);
  await expect(page.getByText("its brief has expired")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/Have Rehearsal buy it|Buy it by hand|Apply this plan/i);
  await expect(button(page, "Rehearse again")).toBeVisible();
  await inspect(page, "brief-expired");
  await expect(region(page, "If you have ordered by hand")).toBeVisible();
  await button(page, "Mark as ordered by hand…").click();
  await page.getByLabel("Amount, in USD").fill("119");
  await button(page, "Record it").click();
  await expect(page.getByText("It is bought, for $119.00, from A.")).toBeVisible();
});

test("the server's warnings stand beside the plan, and beside its button", async ({ page }) => {
  const run = await startRun(page, offers);
  // The server's clock cannot be moved from here, so its answer is given the warning that it would have later.
  const warning = "The time to order plan A ended on Monday.";
  await page.route(`**/api${run}`, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, standing: { ...json.standing, warnings: [warning] } } });
  });
  await page.goto(run);
  await expect(answer(page)).toContainText(warning);
  await expect(region(page, "Your decision")).toContainText(warning);
  await inspect(page, "order-time-passed");
  await page.unrouteAll({ behavior: "wait" });
});

test("a purchase that was cut off says what is paid, and carries on", async ({ page }) => {
  const run = await startRun(page, offers);
  await page.goto(run);
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
  await expect(await page.request.post(`/api${run}/apply`, { data: {} })).toBeOK();
  // A server carries on by itself as it starts, so its answers are held as those of one that could not.
  const says = "Applying it was cut off. $100.00 is paid so far.";
  const next = [{ action: "apply", says: "Apply it again to carry on.", command: "rehearsal apply" }];
  let cutOff = true;
  await page.route(`**/api${run}{,/receipts,/apply}`, async (route) => {
    cutOff &&= route.request().method() === "GET";
    if (!cutOff) return route.continue();
    const json = await (await route.fetch()).json();
    const state = "interrupted";
    await route.fulfill({ json: { ...json, state, standing: { ...json.standing, state, says, next } } });
  });
  await page.goto(`${run}/receipts`);
  await expect(page.getByText(says)).toBeVisible();
  await button(page, "Carry on").click();
  await expect(page.getByRole("list", { name: "Receipts" })).toContainText("Handed to you");
  await page.unrouteAll({ behavior: "wait" });
});

test("the inbox and a filter search on past an empty page", async ({ page }) => {
  const run = await startRun(page, offers);
  await page.goto(run);
  await expect(acceptButton(page)).toBeVisible();
  const found = await (await page.request.get(`/api${run}`)).json();
  // These are the pages of a server that has too many runs to search at once.
  const pages: Record<string, object> = {
    "": { runs: [], next: "1" },
    1: { runs: [], next: "2" },
    2: { runs: [found] },
  };
  await page.route("**/api/runs?*", (route) =>
    route.fulfill({ json: pages[new URL(route.request().url()).searchParams.get("after") ?? ""] }),
  );
  for (const path of ["/inbox", "/runs?status=open"]) {
    await page.goto(path);
    await expect(link(page, /^A tent/)).toBeVisible();
    await expect(button(page, "Show more")).toHaveCount(0);
  }
});

const withoutSignature = `
import io, sys, zipfile
old, out = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())), io.BytesIO()
with zipfile.ZipFile(out, "w") as new:
    for name in old.namelist():
        if not name.startswith(("brief", "orders/", "signer")):
            new.writestr(name, old.read(name))
sys.stdout.buffer.write(out.getvalue())
`;

test("an unsigned bundle is not green, and a file that is no brief is told what to drop", async ({ page }) => {
  await page.goto(await startRun(page, offers));
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("Accepted");
  const signed = await download(page, /evidence \(zip/);
  await link(page, "Check a brief").click();
  await check(page, signed);
  await expect(page.locator(".notice.good")).toContainText("is intact");
  await check(page, file("stripped.zip", execFileSync("python3", ["-c", withoutSignature], { input: signed.buffer })));
  await expect(page.locator(".notice.warn")).toContainText(/stripped\.zip is not signed.*anyone could have made/);
  await expect(page.locator(".notice.good")).toHaveCount(0);
  await inspect(page, "verify-unsigned");
  await check(page, file("invoice.pdf", "%PDF-1.7\n"));
  await expect(page.getByRole("alert")).toContainText(/invoice\.pdf.*PDF.*brief/);
  await expect(page.getByRole("alert")).not.toContainText(/json:|invalid character|offset/);
});
