import { currencyOptions } from "./places";

/** The currency of a report or a brief. */
export interface Denominated {
  currency: string;
  currency_digits: number;
}

/** Writes minor units as an exact decimal: 14900 is "149.00". */
export function decimal(minor: number, digits: number): string {
  const text = String(Math.abs(minor)).padStart(digits + 1, "0");
  const point = text.length - digits;
  return (minor < 0 ? "-" : "") + text.slice(0, point) + (digits > 0 ? `.${text.slice(point)}` : "");
}

const formats = new Map<string, Intl.NumberFormat>();

/** Writes an exact decimal as a price, keeping every digit that it has. */
export function price(amount: string, currency: string, digits?: number): string {
  if (!/^[A-Z]{3}$/.test(currency)) return `${amount} ${currency}`.trim();
  const key = `${currency} ${digits}`;
  const format =
    formats.get(key) ??
    new Intl.NumberFormat("en-US", {
      style: "currency",
      currency,
      minimumFractionDigits: digits,
      maximumFractionDigits: 18,
    });
  formats.set(key, format);
  return format.format(amount as `${number}`);
}

export function money(minor: number, { currency, currency_digits }: Denominated): string {
  return price(decimal(minor, currency_digits), currency, currency_digits);
}

const spellings = [
  [/^(\d+|\d{1,3}(?:[ ']\d{3})+)(?:[.,](\d{1,2}|\d{4,6}))?$/, /[ ']/g],
  [/^(0)[.,](\d{3})$/, / /g],
  [/^(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d{1,6}))?$/, /,/g],
  [/^(\d{1,3}(?:\.\d{3})+)(?:,(\d{1,6}))?$/, /\./g],
] as const;

/** Reads a typed amount, "$1,299.50" or "1.299,50 €", as "1299.50". A lone point is decimal, and a comma before three digits is not. */
export function plainAmount(typed: string): string | undefined {
  const text = typed.replace(/\s/g, " ").replace(/^ *\p{Sc}? *| *\p{Sc}? *$/gu, "");
  for (const [spelling, grouping] of spellings) {
    const [, whole, fraction] = spelling.exec(text) ?? [];
    if (whole) return whole.replace(grouping, "") + (fraction ? `.${fraction}` : "");
  }
  return undefined;
}

const marks = new Map<string, string[]>();

/** Returns the ways in which people mark an amount as being in a currency: "CAD", "$", "CA$" and "C$". */
function marksOf(currency: string): string[] {
  const known = marks.get(currency);
  if (known) return known;
  const parts = new Intl.NumberFormat("en-US", { style: "currency", currency, currencyDisplay: "narrowSymbol" });
  const sign = parts.formatToParts(1).find(({ type }) => type === "currency")?.value ?? currency;
  const shared = /^[$¥]$/.test(sign) ? [currency.slice(0, 2) + sign, currency.slice(0, 1) + sign] : [];
  const found = [currency, sign, ...shared].map((mark) => mark.toUpperCase());
  marks.set(currency, found);
  return found;
}

/** Splits "US$ 1,299.50" or "$12 CAD" into its number and whatever stands on either side. */
function splitAmount(typed: string) {
  const [, before = "", digits = "", after = ""] = /^(\D*)(\d(?:.*\d)?)(\D*)$/.exec(typed.normalize("NFKC")) ?? [];
  const around = [before, after].map((mark) => mark.trim().toUpperCase()).filter(Boolean);
  return { digits, around };
}

/** Reads a typed amount as plainAmount does, unless it is marked as being in anything but the given currency. */
export function amountIn(typed: string, currency: string): string | undefined {
  const { digits, around } = splitAmount(typed);
  return around.every((mark) => marksOf(currency).includes(mark)) ? plainAmount(digits) : undefined;
}

/** Returns the currency that a typed amount is likeliest to be in, if its marks rule out the given one. */
export function foreignCurrency(typed: string, currency: string): string | undefined {
  const { around } = splitAmount(typed);
  const fits = (code: string) => around.every((mark) => marksOf(code).includes(mark));
  return fits(currency) ? undefined : currencyOptions().find(([code]) => fits(code))?.[0];
}

/** Reads a typed amount as minor units, unless it is finer than those or too large. */
export function minorUnits(typed: string, digits: number): number | undefined {
  const [whole, fraction = ""] = plainAmount(typed)?.split(".") ?? [];
  const minor = Number(whole + fraction.padEnd(digits, "0"));
  return fraction.length <= digits && Number.isSafeInteger(minor) ? minor : undefined;
}

/** Warns of a tax rate that is typed as a fraction, such as 0.2, which would count as a fifth of one percent. */
export function taxWarning(typed: string): string | undefined {
  const rate = Number(plainAmount(typed));
  if (!(rate > 0 && rate < 1)) return undefined;
  return `That has two readings. Write ${Number((rate * 100).toFixed(4))}% or ${rate}%.`;
}
