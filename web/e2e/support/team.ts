import { join } from "node:path";
import type { Page } from "@playwright/test";
import { web } from "../../scripts/server.js";
import { clientId, inGroup, startIssuer } from "./issuer";
import { button } from "./steps";
import { test as base, expect } from "./test";

type Issuer = Awaited<ReturnType<typeof startIssuer>>;

/** Gives each test a server with sign-in and the example's rules for a team. */
export const test = base.extend<{ issuer: Issuer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from this pattern.
  issuer: async ({}, use) => {
    const issuer = await startIssuer();
    await use(issuer);
    issuer.close();
  },
  env: ({ issuer }, use) =>
    use({
      REHEARSAL_OIDC_ISSUER: issuer.url,
      REHEARSAL_OIDC_CLIENT_ID: clientId,
      REHEARSAL_RULES: join(web, "../examples/team.cedar"),
      REHEARSAL_APPLY: "on",
    }),
});

/** Returns a way to open a path as somebody of a group, in place of whoever was signed in. */
export const signInAs = (page: Page, issuer: Issuer) => async (group: string, path: string) => {
  issuer.conduct.user = inGroup(group);
  if (page.url() !== "about:blank") await page.evaluate(() => sessionStorage.clear());
  await page.goto(path);
  await button(page, "Continue to sign in").click();
  await expect(page.getByRole("banner")).toContainText(`${group}@example.com`);
};
