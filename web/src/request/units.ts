const isBare = (text: string) => /^[\d\s.,'’–-]+$/.test(text);

/** Gives a bare number its unit, and leaves whatever else was typed for the server to judge. */
export const withUnit = (text: string, unit: string) =>
  text.trim() && isBare(text) ? text.trim() + unit : text.trim();

/** Returns a currency's shortest sign, such as "$" for CAD. */
export function signOf(currency: string): string {
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency, currencyDisplay: "narrowSymbol" });
  return format.formatToParts(0).find(({ type }) => type === "currency")?.value ?? currency;
}

/** The currencies that the server takes a bare "$" for. */
export const dollars = "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP BRL UYU DOP JMD FJD".split(" ");

/** Returns what stands beside an amount's digits: a sign, a code, a word or nothing. */
const markOf = (text: string) => text.replace(/[\d\s.,'’–-]/g, "").toUpperCase();

/** Whether an amount's sign, if it has one, can mean a currency. */
export function canMean(text: string, currency: string): boolean {
  const mark = markOf(text).replace(currency, "");
  if (dollars.includes(currency) && mark.endsWith("$")) return currency.startsWith(mark.slice(0, -1));
  return mark === "" || mark === signOf(currency).toUpperCase();
}

/**
 * Adds a currency's code to an amount that has no sign, or a sign that several currencies share.
 * The server would otherwise take "$300" for US dollars, whichever dollar the form shows.
 */
export function inCurrency(typed: string, currency: string): string {
  const text = typed.trim();
  return /\d/.test(text) && canMean(text, currency) && !markOf(text).includes(currency) ? `${text} ${currency}` : text;
}
