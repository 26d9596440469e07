import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const desktop = { width: 1280, height: 800 };
const phone = { width: 360, height: 740 };

/** A second audit of a screen needs only the rules whose outcome depends on the theme or the width. */
const rulesOfLook = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"];

const looks = [
  { size: phone, colorScheme: "dark", audit: {} },
  { size: phone, colorScheme: "light" },
  { size: desktop, colorScheme: "dark" },
  { size: desktop, colorScheme: "light", audit: { runOnly: rulesOfLook } },
] as const;

/**
 * Checks a screen with axe in both themes, and that it fits a phone.
 * With SCREENSHOTS set to a folder, it also leaves a picture of each look there.
 */
export async function inspect(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  for (const look of looks.filter((look) => folder || "audit" in look)) {
    const where = `${name}-${look.size.width}-${look.colorScheme}`;
    await page.setViewportSize(look.size);
    await page.emulateMedia({ colorScheme: look.colorScheme, reducedMotion: "reduce" });
    if (folder) await page.screenshot({ path: join(folder, `${where}.png`), fullPage: true, caret: "initial" });
    if (!("audit" in look)) continue;
    // Loading axe takes longer than most audits, so a document loads it once.
    const loaded = await page.evaluate(() => "axe" in window);
    const { violations } = await new AxeBuilder({ page, axeSource: loaded ? ";" : undefined })
      .setLegacyMode()
      .options({ ...look.audit, resultTypes: ["violations"] })
      .analyze();
    const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        grave.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`),
        where,
      )
      .toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), where)
      .toBeLessThanOrEqual(look.size.width);
  }
}
