// Finds what is wrong with typed offers before they are stored, and says it in terms of the form.
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import type { Api, Problem } from "../../api/types";
import { amountIn, foreignCurrency, taxWarning } from "../../lib/money";
import { pageRemedy } from "../../ui/advice";
import { foldName } from "../matches/offer";
import { isDay, readDelivery, sayDay } from "./delivery";
import { type Choice, nameOf, viewQuery } from "./stored";
import { previewTable } from "./tables";
import {
  fees,
  isBegun,
  isFilled,
  type Product,
  readShipping,
  readTax,
  rowsOf,
  type Shop,
  today,
  writeTyped,
} from "./typed";

/** What is wrong, by the id of a shop or a product, a dot, and the column. */
export type TypedErrors = Partial<Record<string, string>>;

/** Typed offers were not stored, for reasons that each belong beside a field. */
export class Mistakes extends Error {
  readonly errors: TypedErrors;
  /** Whether the page found them by itself, and so can tell as soon as one is mended. */
  readonly local: boolean;

  constructor(errors: TypedErrors, local: boolean) {
    super("Some of what was typed cannot be used.");
    this.errors = errors;
    this.local = local;
  }
}

const isSame = (one: string, other: string) => foldName(one) === foldName(other);

/** Matches an ambiguous amount such as 1.000, which is a thousand in many countries. */
const twoReadings = /^([1-9]\d{0,2})\.(\d{3})$/;

function amountMistake(text: string, currency: string, unreadable: string): string | undefined {
  const other = foreignCurrency(text, currency);
  if (other) return `That is in ${other}, and this shop's prices are in ${currency}.`;
  const amount = amountIn(text, currency);
  const [, whole, rest] = twoReadings.exec(amount ?? "") ?? [];
  if (whole) return `That has two readings. Write ${whole}${rest} or ${whole}.${rest}0.`;
  return amount ? undefined : unreadable;
}

function deliveryMistake(text: string): string | undefined {
  const delivery = readDelivery(text, today());
  if (!delivery) return "Give the latest day that the shop promises, such as Jun 11, or a time, such as 3 days.";
  return isDay(delivery) && delivery < today() ? `${sayDay(delivery)} has passed. Give a day to come.` : undefined;
}

function shopMistakes(shop: Shop, above: Shop[]): TypedErrors {
  const optional = (text: string) =>
    text.trim() ? amountMistake(text, shop.currency, "Give an amount, such as 50, or leave it blank.") : undefined;
  const isRepeat = above.some(({ supplier }) => isSame(supplier, shop.supplier));
  const repeat = isRepeat ? "This shop is already above. Add these products there." : undefined;
  return {
    supplier: shop.supplier.trim() ? repeat : "Name the shop.",
    shipping:
      readShipping(shop.shipping, shop.currency) === "0"
        ? undefined
        : amountMistake(shop.shipping, shop.currency, "Give its shipping as a number, or 0 if it is free."),
    free_shipping_over: optional(shop.free_shipping_over),
    minimum_order: optional(shop.minimum_order),
    tax: shop.tax.trim() && !readTax(shop.tax) ? "Give a rate of at most 100, such as 8.25." : taxWarning(shop.tax),
  };
}

function productMistakes(product: Product, above: Product[], currency: string): TypedErrors {
  const isRepeat = above.some(({ title }) => isSame(title, product.title));
  const repeat = isRepeat ? "This shop has that product above. Remove one, or name how they differ." : undefined;
  return {
    title: product.title.trim() ? repeat : "Name the product.",
    price: amountMistake(product.price, currency, "Give its price as a number, such as 12.50."),
    delivery: deliveryMistake(product.delivery),
    url: /^(https?:\/\/\S+)?$/i.test(product.url.trim()) ? undefined : "Paste the whole address, from https://.",
  };
}

/** Leaves out blank rows, but keeps the first if all are blank. */
function inUse<T>(rows: T[], isUsed: (row: T) => boolean): T[] {
  return rows.some(isUsed) ? rows.filter(isUsed) : rows.slice(0, 1);
}

/** Finds the mistakes that can be seen without asking the server. */
export function mistakes(typed: Shop[]): TypedErrors {
  const errors: TypedErrors = {};
  const note = (id: string, found: TypedErrors) => {
    for (const [column, message] of Object.entries(found)) if (message) errors[`${id}.${column}`] = message;
  };
  inUse(typed, isBegun).forEach((shop, i, shops) => {
    note(shop.id, shopMistakes(shop, shops.slice(0, i)));
    inUse(shop.products, isFilled).forEach((product, j, products) => {
      note(product.id, productMistakes(product, products.slice(0, j), shop.currency));
    });
  });
  return errors;
}

/** Puts the server's problems with the file's lines beside the fields that wrote them. */
export function placeByLine(shops: Shop[], problems: Problem[]): TypedErrors {
  const rows = rowsOf(shops);
  const errors: TypedErrors = {};
  for (const { line = 0, field, message, remedy } of problems) {
    const row = rows[line - 2];
    if (!row) continue;
    const named = /^(?:the )?(price|shipping|free_shipping_over|minimum_order|tax|delivery|supplier|url)\b/i;
    const column = named.exec(field ?? message)?.[1] ?? "title";
    const id = column in row.shop ? row.shop.id : row.product.id;
    errors[`${id}.${column}`] ??= `${message} ${pageRemedy(remedy)}`.trim();
  }
  return errors;
}

/** Finds where a typed shop contradicts what another catalog of the request says of the same shop. */
async function clashesWith(other: Choice, shop: Shop, known: Api["SupplierView"]): Promise<TypedErrors> {
  const errors: TypedErrors = {};
  for (const fee of fees) {
    const [theirs, ours] = [known.terms[fee] ?? "", shop[fee]].map((text) => readShipping(text, shop.currency));
    if (theirs && ours && Number(theirs) !== Number(ours))
      errors[`${shop.id}.${fee}`] = `${nameOf(other)} gives ${known.terms[fee]} for this shop. Give the same here.`;
  }
  for (const { id, title } of shop.products.filter(isFilled)) {
    const body = { q: title.slice(0, 200).toWellFormed(), catalogs: [other] };
    const { offers } = await call(api.POST("/api/offers/search", { body }));
    if (offers.some((offer) => isSame(offer.title, title) && isSame(offer.supplier, shop.supplier)))
      errors[`${id}.title`] = `${nameOf(other)} has this from the same shop. Edit it there, or name how they differ.`;
  }
  return errors;
}

async function clashes(shops: Shop[], others: Choice[]): Promise<TypedErrors> {
  const errors: TypedErrors = {};
  for (const other of others) {
    // A catalog that cannot be read says so on its own card.
    const view = await cache.fetchQuery(viewQuery(other)).catch(() => undefined);
    for (const shop of shops) {
      const known = view?.suppliers.find(({ name }) => isSame(name, shop.supplier));
      if (known) Object.assign(errors, await clashesWith(other, shop, known));
    }
  }
  return errors;
}

/** Returns typed offers as a file to store, or throws their Mistakes. The others are the request's other catalogs. */
export async function checkedFile(shops: Shop[], others: Choice[]): Promise<Blob> {
  const seen = mistakes(shops);
  if (Object.keys(seen).length > 0) throw new Mistakes(seen, true);
  const file = new Blob([writeTyped(shops)]);
  const { problems } = await previewTable({ file, name: "The typed offers" }, { kind: "catalog" });
  const found = { ...(await clashes(shops, others)), ...placeByLine(shops, problems) };
  if (Object.keys(found).length > 0) throw new Mistakes(found, false);
  return file;
}
