import { expect, test } from "vitest";
import { pageRemedy, pageWords } from "./advice";

test.each([
  "Set suppliers: {A.b: {shipping: 10}} in the request, with 0 if it is free.",
  'Say so beside the file in the request, as columns: {"Qty. Each": pack}, or with ignore.',
  "Name the suppliers to test under plans:, and report this.",
  "Move the deadline later, or order_at earlier.",
  "Name it under items in a request.",
  "To go without it, name it under skip in the request.",
  "Start a job with a bundle work, at /api/jobs.",
  "Check a larger bundle with rehearsal verify.",
  '"rehearsal episodes" lists them.',
  "Set REHEARSAL_MODEL, such as to bedrock, or deploy with -c model=bedrock.",
])("a remedy for a terminal is left out: %s", (remedy) => expect(pageRemedy(remedy)).toBe(""));

test.each([
  "Rehearse again.",
  "Write one such as 2027-06-11, 2027-06-11 18:00 or friday 18:00.",
  "Write one that starts with https://.",
  "Write one such as mon-fri, or mon, wed, fri.",
  'Did you mean "St. Any {x} --y size: large"? Check its spelling.',
  'Try the 5" nail. It is in stock.',
])("a remedy for anybody stays whole: %s", (remedy) => expect(pageRemedy(remedy)).toBe(remedy));

test.each([
  ["See its receipts. If you mean to buy again, say so with --buy-again.", "See its receipts."],
  [
    "Write 1299 or 1.2990, or set decimal: point or decimal: comma on this catalog in the request.",
    "Write 1299 or 1.2990.",
  ],
  ['Sign in, on the page or with "rehearsal login".', "Sign in."],
])("the part that can be followed is kept: %s", (remedy, kept) => expect(pageRemedy(remedy)).toBe(kept));

test("a warning keeps its fact", () => {
  expect(pageWords("Prices in $ are read as USD. If that is wrong, set currency on this catalog.")).toBe(
    "Prices in $ are read as USD.",
  );
  expect(pageWords("a.csv: the key any_of is not read.")).toBe("a.csv: the key any_of is not read.");
});
