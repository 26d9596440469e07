// Reads what a shop promises about delivery, as a person copies it from the shop's pages.

const months = "january february march april may june july august september october november december".split(" ");
const dayMs = 86_400_000;

/** Returns the day of an instant where the viewer is, as "2027-06-11". */
export const localDay = (ms: number) => new Date(ms).toLocaleDateString("sv-SE");

export const isDay = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text);

/** Returns nothing for a day that the month does not have. */
function dayOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined;
}

/** A date with no year is the nearest such day, so that one which has just passed is not taken for next year's. */
function nearestDay(year: string | undefined, month: number, day: number, today: string): string | undefined {
  if (year) return dayOf(Number(year.padStart(4, "20")), month, day);
  const distance = (date: string) => Math.abs(Date.parse(date) - Date.parse(today));
  return [-1, 0, 1]
    .flatMap((step) => dayOf(Number(today.slice(0, 4)) + step, month, day) ?? [])
    .toSorted((a, b) => distance(a) - distance(b))[0];
}

const writesMonthFirst = () => new Intl.DateTimeFormat(navigator.language).formatToParts(0)[0]?.type === "month";

/** Reads "2027-06-11", "11.06.2027" or "6/11". With slashes, the order is that of the viewer's language. */
function numberedDay(text: string, today: string): string | undefined {
  const iso = /^(\d{4})[-/](\d\d?)[-/](\d\d?)$/.exec(text);
  if (iso) return dayOf(Number(iso[1]), Number(iso[2]), Number(iso[3]));
  const [, first, second, year] = /^(\d\d?)[./](\d\d?)(?:[./](\d\d|\d{4})?)?$/.exec(text) ?? [];
  if (!first || /^\d+\.\d+$/.test(text)) return undefined; // 1.5 could be a number of days.
  const [month, day] = text.includes("/") && writesMonthFirst() ? [first, second] : [second, first];
  return nearestDay(year, Number(month), Number(day), today);
}

/** Reads "Friday, June 11" or "11th Jun 2027". */
function namedDay(text: string, today: string): string | undefined {
  const bare = text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+/, "").replace(/(?<=\d)(st|nd|rd|th)\b/, "");
  const { name, day, year } =
    (
      /^(?<name>[a-z]{3,})\.? (?<day>\d\d?)(?:,? (?<year>\d{4}))?$/.exec(bare) ??
      /^(?<day>\d\d?)\.? (?<name>[a-z]{3,})\.?(?:,? (?<year>\d{4}))?$/.exec(bare)
    )?.groups ?? {};
  const month = name ? months.findIndex((full) => full.startsWith(name)) + 1 : 0;
  return month > 0 ? nearestDay(year, month, Number(day), today) : undefined;
}

const length = /^(\d{1,3}(?: ?(?:-|–|to) ?\d{1,3})?) ?(h|hours?|(?:business |working )?days?|weeks?)?$/;

/** Returns a delivery as a catalog has it: a day such as "2027-06-11", or a time such as "2-4 business days". */
export function readDelivery(typed: string, today: string): string | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  if (text === "today") return today;
  if (text === "tomorrow") return new Date(Date.parse(today) + dayMs).toISOString().slice(0, 10);
  const [, amount, unit = amount === "1" ? "day" : "days"] = length.exec(text) ?? [];
  if (amount) return `${amount.replace(/ ?(-|–|to) ?/, "-")} ${unit}`;
  return numberedDay(text, today) ?? namedDay(text, today);
}

const spelt = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });

export const sayDay = (day: string) => spelt.format(Date.parse(day));

/** Rewrites a typed delivery so that it shows how it was understood: "6/11" becomes "Jun 11, 2027". */
export function spellOut(typed: string, today: string): string {
  const read = readDelivery(typed, today);
  if (!read || read === typed) return typed;
  return isDay(read) ? sayDay(read) : read;
}
