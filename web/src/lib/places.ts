export type Option = readonly [value: string, label: string];

const region = () => new Intl.Locale(navigator.language).maximize().region ?? "US";

const euro = "AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MT NL PT SI SK";
const common = "USD EUR GBP CAD AUD NZD CHF JPY CNY INR BRL MXN SEK NOK DKK PLN CZK KRW SGD ZAR".split(" ");

/** Guesses the viewer's currency, as a default that they can see and change. */
export function localCurrency(): string {
  const here = region();
  return euro.includes(here) ? "EUR" : (common.find((code) => code.startsWith(here)) ?? "USD");
}

const currencyNames = new Intl.DisplayNames("en", { type: "currency" });

let currencies: Option[] | undefined;

export function currencyOptions(): Option[] {
  // Names of withdrawn currencies carry their years in brackets.
  currencies ??= [...new Set([...common, ...Intl.supportedValuesOf("currency")])]
    .map((code) => [code, `${code}, ${currencyNames.of(code)}`] as const)
    .filter(([, label]) => !/\(\d/.test(label));
  return currencies;
}

let countries: Option[] | undefined;

export function countryOptions(): Option[] {
  if (countries) return countries;
  const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const noCountry = /^(AC|CP|CQ|DG|EA|EU|EZ|IC|QO|TA|UN|X[AB]|ZZ)$/;
  const named = letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => names.of(code) && !noCountry.test(code) && new Intl.Locale(`und-${code}`).region === code)
    .map((code) => [code, names.of(code) ?? code] as const)
    .sort((a, b) => a[1].localeCompare(b[1]));
  countries = [["", "No country given"], ...named];
  return countries;
}

export const zoneOptions = (chosen: string): Option[] =>
  [...new Set([...Intl.supportedValuesOf("timeZone"), "UTC", chosen])].map((zone) => [zone, zone.replaceAll("_", " ")]);
