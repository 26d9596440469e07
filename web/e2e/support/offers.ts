// Steps on the start screen and the catalogs' screens.
import { expect, type Locator, type Page } from "@playwright/test";
import type { Api } from "../../src/api/types";
import { button, file, inDays, link } from "./steps";

export const nextLink = (page: Page) => link(page, "Next: what you need");
export const card = (page: Page, name: string | RegExp) => page.getByRole("article", { name, exact: true });
export const field = (within: Page | Locator, label: string) => within.getByLabel(label, { exact: true });
export const group = (within: Page | Locator, name: string) => within.getByRole("group", { name, exact: true });

export async function fill(within: Page | Locator, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(within, label).fill(value);
}

/** Opens the start screen on one of the ways to add offers. */
export async function openWay(page: Page, way: string) {
  await page.goto("/");
  await button(page, way).click();
}

export const drop = (page: Page, name: string, text: string | Buffer) =>
  page.getByLabel("Drop files here").setInputFiles(file(name, text));

/** A price list that names no supplier, and leaves nothing else to ask. */
export const priceList = (tent: number, mat = 20) =>
  `item,price,currency,shipping,delivery\ntent,${tent},USD,0,2 days\nmat,${mat},USD,0,2 days\n`;

const pathOf = (name: string) => `/api/catalogs/${encodeURIComponent(name)}`;

export async function store(page: Page, name: string, data: string, params: Record<string, string> = {}) {
  const headers = { "Content-Type": "application/octet-stream" };
  await expect(await page.request.put(pathOf(name), { data, headers, params })).toBeOK();
}

export const storedText = async (page: Page, name: string) => (await page.request.get(`${pathOf(name)}/file`)).text();

export async function storedNames(page: Page): Promise<string[]> {
  const { items }: Api["RevisionPage"] = await (await page.request.get("/api/catalogs")).json();
  return items.map(({ name }) => name);
}

/** Rehearses some items against every stored catalog, over the API, and returns the run's path. */
export async function rehearseStored(page: Page, items: string[]) {
  const catalogs = (await storedNames(page)).map((stored) => ({ stored }));
  const request = { items, catalogs, budget: "500 USD", deadline: inDays(14), timezone: "UTC", stress: 0 };
  const reply = await page.request.post("/api/runs", { data: { request } });
  await expect(reply).toBeOK();
  return `/runs/${(await reply.json()).id}`;
}
