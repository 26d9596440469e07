import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page } from "@playwright/test";

export const offers = `supplier,item,price,currency,stock,shipping,delivery
A,tent,109.00,USD,10,10.00,24h
B,tent,129.00,USD,10,10.00,42h
`;

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const link = (within: Page | Locator, name: string | RegExp) => within.getByRole("link", { name, exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const answer = (page: Page) => region(page, "The answer");
export const acceptButton = (page: Page) => button(page, /^Accept/);

export const file = (name: string, text: string | Buffer) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(text),
});

/** A day from now, as a date field takes it. */
export const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export async function startExample(page: Page) {
  await page.goto("/");
  await button(page, /Family camping trip/).click();
  await expect(answer(page)).toBeVisible();
}

export async function putCatalog(page: Page, data: string) {
  const headers = { "Content-Type": "application/octet-stream" };
  await expect(await page.request.put("/api/catalogs/offers.csv", { data, headers })).toBeOK();
}

/** Starts a run over the API, for a tent unless told otherwise, and returns its path. */
export async function startRun(page: Page, catalog: string, more: Record<string, unknown> = {}) {
  await putCatalog(page, catalog);
  const request = {
    title: "A tent",
    items: ["tent"],
    budget: "200 USD",
    deadline: inDays(10),
    timezone: "UTC",
    catalogs: [{ stored: "offers.csv" }],
    ...more,
  };
  const reply = await page.request.post("/api/runs", { data: { request } });
  await expect(reply).toBeOK();
  return `/runs/${(await reply.json()).id}`;
}

export async function download(page: Page, name: string | RegExp) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return file(saved.suggestedFilename(), await readFile(await saved.path()));
}

export async function fillLimits(page: Page, budget: string) {
  await page.getByLabel("Budget").fill(budget);
  await page.getByLabel("Needed by").fill(inDays(14));
}

/** Drops a file on the screen that checks it, and returns the verdict. */
export async function check(page: Page, dropped: ReturnType<typeof file>) {
  await page.getByLabel("Drop a brief").setInputFiles(dropped);
  return page.getByRole("main");
}
