import { inspect } from "./support/inspect";
import {
  acceptButton,
  answer,
  button,
  check,
  download,
  file,
  fillLimits,
  inDays,
  link,
  offers,
  region,
} from "./support/steps";
import { signInAs, test } from "./support/team";
import { expect } from "./support/test";

const markers = "supplier,item,price,currency,pack,shipping,delivery\nA,marker,6000,USD,6,0,24h\n";

test("a member asks, two people sign, and an owner revokes", async ({ page, context, issuer }) => {
  const become = signInAs(page, issuer);
  const decision = region(page, "Your decision");
  const seats = page.getByRole("list", { name: "Seats" }).getByRole("listitem");
  const inbox = page.getByRole("list", { name: "Awaiting approval" }).locator(".entry");

  await become("visitor", "/");
  await expect(page.getByRole("main")).toContainText(/You have no role here yet.*no access: visitor/);
  await inspect(page, "no-role");

  await become("member", "/inbox");
  await expect(page.getByText("Nothing awaits approval")).toBeVisible();
  await link(page, "Start").click();
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(file("markers.csv", markers));
  await link(page, /^Next/).click();
  await page.getByLabel("Item 1", { exact: true }).fill("marker");
  await page.getByLabel("How many").fill("12");
  await fillLimits(page, "20000");
  await button(page, "Rehearse").click();
  await expect(decision).toContainText("Your role does not let you approve");
  await expect(decision.getByRole("button")).toHaveText(["Ask for approval"]);
  await inspect(page, "ask");
  await page.getByLabel("Give approvers").selectOption("4 hours");
  await button(page, "Ask for approval").click();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy the link").click();
  await expect(decision).toContainText("Copied.");
  await expect(answer(page).getByRole("timer")).toHaveText(/^(4 h|3 h 5\d min) left/);
  const passedOn = await page.evaluate(() => navigator.clipboard.readText());

  await become("buyer", "/inbox");
  await expect(inbox).toHaveText([/member@example.com.*You can sign/]);
  await inspect(page, "inbox");
  await inbox.click();
  await button(page, /^Approve.*Somebody else must/).click();
  await expect(seats).toHaveText([/approver.*buyer@example.com.*Approved/, /finance.*Empty/]);
  await button(page, "Revoke your approval…").click();
  await inspect(page, "seats");
  await button(page, "Revoke it").click();
  await expect(seats).toHaveText([/Empty/, /Empty/]);
  await button(page, /^Approve/).click();
  await expect(decision).toContainText("Your approval is recorded.");
  await link(page, "Inbox").click();
  await expect(inbox).toHaveText([/You approved/]);

  await become("finance-lead", passedOn);
  await acceptButton(page).click();
  await expect(answer(page)).toContainText("buyer@example.com (approver) and finance-lead@example.com (finance)");
  await expect(region(page, "Or have Rehearsal buy it")).toContainText("Your role does not let you apply");
  const early = await download(page, "Printable brief");
  const printable = early.buffer.toString();
  expect(printable).toMatch(/by buyer@example.com as approver.*by finance-lead@example.com as finance/);
  expect(printable).toMatch(/marker.*2 packs of 6/);

  await become("owner", passedOn);
  await button(page, "Revoke the approval of finance-lead@example.com…").click();
  await button(page, "Revoke it").click();
  await expect(seats).toHaveText([/Approved/, /Revoked/]);
  await page.goto(`${new URL(passedOn).pathname}/brief`);
  await expect(page.getByRole("alert")).toContainText("must not be bought");
  await expect(region(page, "Buy it by hand")).toHaveCount(0);
  await inspect(page, "brief-revoked");
  const late = [await download(page, "Printable brief"), await download(page, /evidence \(zip/)];
  for (const { name } of late) expect(name).toContain("REVOKED");
  await link(page, "Check a brief").click();
  for (const copy of [early, ...late]) {
    await check(page, copy);
    await expect(page.getByRole("alert")).toContainText(`${copy.name} has been revoked`);
  }
});

test("a request names one plan, is not made twice, and can be withdrawn", async ({ page, issuer }) => {
  const become = signInAs(page, issuer);
  const decision = region(page, "Your decision");
  const inbox = page.getByRole("list", { name: "Awaiting approval" }).getByRole("listitem");

  await become("member", "/");
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(file("tents.csv", offers));
  await link(page, /^Next/).click();
  await page.getByLabel("Item 1", { exact: true }).fill("tent");
  await page.getByLabel("Budget").fill("200");
  await page.getByLabel("Needed by").fill(inDays(3));
  await button(page, "Rehearse").click();
  await decision.getByLabel("Plan").selectOption({ label: "B: $139.00" });
  const first = page.url();
  await page.getByLabel("Give approvers").selectOption("3 days");
  await button(page, "Ask for approval").click();
  await expect(decision.getByRole("alert")).toContainText(/would have 3 days.*miss the deadline.*Give approvers/);
  await page.getByLabel("Give approvers").selectOption("1 hour");
  await button(page, "Ask for approval").click();
  const passedOn = await page.getByLabel("Link for approvers").inputValue();
  await page.goto(first);
  await page.getByLabel("Give approvers").selectOption("1 hour");
  await button(page, "Ask for approval").click();
  await expect(page.getByLabel("Link for approvers")).toHaveValue(passedOn);

  await become("buyer", "/inbox");
  await expect(inbox).toHaveText([/Plan B \(\$139\.00\) awaits approval/]);
  await link(page, "Review the plan").click();
  await expect(answer(page)).toContainText(/asked for.*Buy from B.*\$139\.00/);
  await page.getByRole("article").first().getByRole("radio").check();
  await expect(acceptButton(page)).toContainText("“B”: $139.00");
  await inspect(page, "asked");

  await become("member", passedOn);
  await button(page, "Withdraw the request…").click();
  await button(page, "Withdraw it").click();
  await expect(button(page, "Ask for approval")).toBeVisible();
  await become("buyer", passedOn);
  await expect(decision).toContainText("member@example.com withdrew the request for approval");
  await expect(acceptButton(page)).toHaveCount(0);
  await link(page, "Inbox").click();
  await expect(page.getByText("Nothing awaits approval")).toBeVisible();
});
