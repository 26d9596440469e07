import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { environment } from "../scripts/server.js";
import type { Report } from "../src/api/types";
import { money } from "../src/lib/money";
import { giveTerms, openForm, rehearse } from "./support/form";
import { inspect } from "./support/inspect";
import { field } from "./support/offers";
import { answer, button } from "./support/steps";
import { expect, type Server, test } from "./support/test";

// Each folder holds somebody's own files, and the request that they would write for the terminal.
const folderOf = (name: string) => join(import.meta.dirname, "../../shared/internal/app/cli/catalogs/testdata", name);

function filesOf(name: string) {
  const names = readdirSync(folderOf(name)).filter((file) => /\.(csv|txt)$/.test(file));
  return Object.fromEntries(names.map((file) => [file, readFileSync(join(folderOf(name), file))]));
}

async function giveLimits(page: Page, budget: string, deadline: string, timezone: string) {
  await field(page, "Budget").fill(budget);
  await page.getByText("Not ordering now?").click();
  await field(page, "Order on").fill("2027-06-07");
  await field(page, "Order at (optional)").fill("09:00");
  await field(page, "Needed by").fill(deadline);
  await field(page, "Time zone").selectOption(timezone);
}

/** Rehearses a case in the terminal, with the matches that the page has confirmed, and returns the recommended plan's total. */
function totalInTerminal(name: string, { data }: Server): string {
  const args = ["run", join(folderOf(name), "request.yaml"), "--json", "--data", data];
  const printed = execFileSync(process.env.REHEARSAL_BINARY ?? "", args, {
    env: environment(),
    stdio: "pipe",
    maxBuffer: 64 << 20,
  });
  const report: Report = JSON.parse(printed.toString());
  return money(report.plans.find(({ id }) => id === report.recommended)?.spend ?? Number.NaN, report);
}

/** Ticks the offers that the model-labelled matches.tsv calls right, and searches by title for any that is not on show. */
async function tickTheRest(page: Page, catalogs: string) {
  const rows = readFileSync(join(folderOf("office"), "matches.tsv"), "utf8")
    .trim()
    .split("\n")
    .slice(1);
  for (const [name, keys = ""] of rows.map((row) => row.split("\t"))) {
    // A tick can change what is likely for another item, and so whether that one's row is folded.
    await expect(page.locator(".match-bar [aria-busy]")).toHaveAttribute("aria-busy", "false");
    // A search by role is slow on so long a page, and quick within one row.
    const offers = page.locator("li.item", { has: page.locator(`input[value=${JSON.stringify(name)}]`) });
    const folded = button(offers, /Change the offers/);
    if (await folded.isVisible()) await folded.click();
    for (const key of keys.split(" ")) {
      const right = offers.locator("label", { hasText: `· ${key}` }).locator("input");
      if ((await right.count()) === 0) {
        if (await offers.getByRole("searchbox").isHidden()) await button(offers, /^(Show|Search)/).click();
        await offers.getByRole("searchbox").fill(new RegExp(`^${key},"?([^,]*)`, "m").exec(catalogs)?.[1] ?? "");
      }
      await right.check();
    }
  }
}

test("an office's list and four price lists lead to the terminal's total, with no code typed", async ({
  page,
  server,
}) => {
  test.slow();
  const files = filesOf("office");
  await openForm(page, files, ["list.txt"]);
  await expect(page.getByText("0 of 25 items can be bought.")).toBeVisible();
  await inspect(page, "request-office");
  await button(page, /^Confirm \d+ likely/).click();
  await tickTheRest(page, Object.values(files).join("\n"));
  await expect(page.getByText("25 of 25 items can be bought.")).toBeVisible();

  await giveLimits(page, "900", "2027-06-18", "America/Chicago");
  const over = "Free shipping over";
  await giveTerms(page, "officehub", { Shipping: "9.95", [over]: "75", "Delivery time": "2 business days" });
  await giveTerms(page, "quillco", { Shipping: "7.99", [over]: "50", "Delivery time": "3 business days" });
  await giveTerms(page, "metro-janitorial", {
    Shipping: "15",
    [over]: "300",
    "Minimum order": "150",
    "Delivery time": "4 business days",
  });
  await giveTerms(page, "bulkclub", { Shipping: "12", "Delivery time": "3-5 business days" });
  await giveTerms(page, "Every supplier that does not say", { "Tax %": "8.25" });
  await rehearse(page);
  await expect(answer(page)).toBeVisible();
  const total = totalInTerminal("office", server);
  await expect(answer(page)).toContainText(total);
  expect(Number(total.slice(1))).toBeLessThanOrEqual(810.08);
});

test("a bill of materials and three distributors' files lead to the terminal's total", async ({ page, server }) => {
  await openForm(page, filesOf("bom"), ["bom.csv"]);
  await expect(page.getByText(/^(\d+) of \1 items can be bought/)).toBeVisible();
  await field(page, "Make this many").fill("25");
  await giveLimits(page, "1500", "2027-06-25", "America/Los_Angeles");
  await field(page, "What 1 EUR costs in USD").fill("1.09");
  await giveTerms(page, "digikey", { Shipping: "6.99", "Delivery time": "2 business days" });
  await giveTerms(page, "mouser", { Shipping: "7.99", "Free shipping over": "50", "Delivery time": "3 business days" });
  await giveTerms(page, "tme", { Shipping: "9.90", "Delivery time": "5 business days" });
  await rehearse(page);
  await expect(answer(page)).toBeVisible();
  await expect(answer(page)).toContainText(totalInTerminal("bom", server));
});
