import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import type Axe from "axe-core";

declare const axe: typeof Axe;

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const desktop = { width: 1280, height: 800 };
const phone = { width: 360, height: 740 };

/** A second audit of a screen needs only the rules whose outcome depends on the theme or the width. */
const rulesOfLook = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"];

const looks: { size: typeof phone; colorScheme: "dark" | "light"; audit?: Axe.RunOptions }[] = [
  { size: phone, colorScheme: "dark", audit: {} },
  { size: phone, colorScheme: "light" },
  { size: desktop, colorScheme: "dark" },
  { size: desktop, colorScheme: "light", audit: { runOnly: rulesOfLook } },
];

/** Runs in the page, and describes each serious or critical violation. */
async function graveViolations(options: Axe.RunOptions) {
  const { violations } = await axe.run(document, { ...options, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}

/**
 * Checks a screen with axe in both themes, and that it fits a phone.
 * With SCREENSHOTS set to a folder, it also leaves a picture of each look there.
 */
export async function inspect(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  // Loading axe takes longer than most audits, so a document loads it once.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axeSource);
  for (const look of looks.filter((look) => folder || look.audit)) {
    const where = `${name}-${look.size.width}-${look.colorScheme}`;
    await page.setViewportSize(look.size);
    await page.emulateMedia({ colorScheme: look.colorScheme, reducedMotion: "reduce" });
    if (folder) await page.screenshot({ path: join(folder, `${where}.png`), fullPage: true, caret: "initial" });
    if (!look.audit) continue;
    expect.soft(await page.evaluate(graveViolations, look.audit), where).toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), where)
      .toBeLessThanOrEqual(look.size.width);
  }
}
