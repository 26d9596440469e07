import { foreignCurrency } from "../../lib/money";

export const isBare = (text: string) => /\d/.test(text) && /^[\d\s.,'’–-]+$/.test(text);

/** Gives a bare number its unit, and leaves whatever else was typed for the server to judge. */
export const withUnit = (text: string, unit: string) => (isBare(text) ? text.trim() + unit : text.trim());

/** The currencies that the server takes a bare "$" for. */
export const dollars = "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP BRL UYU DOP JMD FJD".split(" ");

/**
 * Adds a currency's code to an amount, unless it is marked as being in another or has words in it, so that a refusal quotes it as it was typed.
 * The server would otherwise take "$300" for US dollars, whichever dollar the form shows.
 */
export function inCurrency(typed: string, currency: string): string {
  const text = typed.trim();
  const hasWords = /\p{L}{3}/u.test(text.replace(/dollars?/i, ""));
  const needsNoCode =
    !/\d/.test(text) || hasWords || text.toUpperCase().includes(currency) || foreignCurrency(text, currency);
  return needsNoCode ? text : `${text} ${currency}`;
}
