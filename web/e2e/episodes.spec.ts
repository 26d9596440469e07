import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { environment, web } from "../scripts/server.js";
import { inspect } from "./support/inspect";
import { link } from "./support/steps";
import { expect, test } from "./support/test";

test("a careless agent's episode shows each wrong at its line", async ({ page, server }) => {
  await page.goto("/episodes");
  await expect(page.getByText("No agent has been tested yet")).toBeVisible();
  await expect(link(page, "Episodes")).toHaveCount(0);

  const examples = join(web, "../examples");
  const agent = `python3 "${join(examples, "agents/careless.py")}"`;
  const command = ["test", join(examples, "scenarios/lost-reply.yaml"), "--agent", agent, "--data", server.data];
  const tested = spawnSync(process.env.REHEARSAL_BINARY ?? "", command, { env: environment(), encoding: "utf8" });
  expect(tested.status, tested.stdout + tested.stderr).toBe(1);

  await page.goto("/");
  await link(page, "Episodes").click();
  const episodes = page.getByRole("list", { name: "Episodes" }).getByRole("link");
  await expect(episodes).toHaveCount(2);
  await inspect(page, "episodes");
  await episodes.filter({ hasText: "Paid twice" }).click();
  await expect(page.getByRole("main")).toContainText(/Failed.*The agent's claim ?Done/);
  await link(page, /^False completion, at line/).click();
  await expect(page.locator(":target")).toContainText("That is a false completion");
  const citation = link(page, /^Paid twice, at line/).first();
  const cited = new RegExp(`Line ${(await citation.innerText()).split(" ").at(-1)}(?!\\d)`);
  await citation.click();
  await expect(page.locator(":target")).toContainText(cited);
  await expect(page.locator(":target")).toContainText(/twice|second|again/);
  await page.reload();
  await expect(page.locator("[aria-current=step]")).toContainText(cited);
  await inspect(page, "episode");
});
