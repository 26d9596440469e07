import { describe, expect, test } from "vitest";
import { csv, parseCsv, spreadsheet } from "./csv";
import { fileName, webAddress } from "./links";
import { amountIn, foreignCurrency, minorUnits, money, plainAmount, price } from "./money";
import { countdown, span, wallTime } from "./time";

const plain = (text: string) => text.replace(/\s/g, " ");

describe("money", () => {
  test.each([
    ["$1,299.50", "1299.50"],
    ["1.299,50 €", "1299.50"],
    ["1 299,5", "1299.5"],
    ["1,299", "1299"],
    ["1.299", "1.299"],
    ["0,125", "0.125"],
    ["12", "12"],
    ["twelve", undefined],
    ["-5", undefined],
    ["1,2,3", undefined],
    ["", undefined],
  ])("%s is typed for %s", (typed, amount) => expect(plainAmount(typed)).toBe(amount));

  test.each([
    ["£100", "USD", undefined, "GBP"],
    ["100 eur", "USD", undefined, "EUR"],
    ["$5", "EUR", undefined, "USD"],
    ["C$5", "USD", undefined, "CAD"],
    ["$5 AUD", "CAD", undefined, "AUD"],
    ["50¢", "USD", undefined, undefined],
    ["$.50", "USD", undefined, undefined],
    ["-5", "USD", undefined, undefined],
    ["$5", "CAD", "5", undefined],
    ["US$ 1,299.50", "USD", "1299.50", undefined],
    ["12,50 zł", "PLN", "12.50", undefined],
    ["￥1500", "JPY", "1500", undefined],
  ])("%s in %s is %s, or is in %s", (typed, currency, amount, other) => {
    expect([amountIn(typed, currency), foreignCurrency(typed, currency)]).toEqual([amount, other]);
  });

  test("minor units are exact, or refused", () => {
    expect(["1.1", "179", "1.005", "x", "9".repeat(20)].map((typed) => minorUnits(typed, 2))).toEqual([
      110,
      17_900,
      undefined,
      undefined,
      undefined,
    ]);
  });

  test.each([
    [14_900, "USD", 2, "$149.00"],
    [5, "EUR", 2, "€0.05"],
    [-250, "USD", 2, "-$2.50"],
    [1500, "JPY", 0, "¥1,500"],
    [1234, "KWD", 3, "KWD 1.234"],
    [999_999_999_999_999, "USD", 2, "$9,999,999,999,999.99"],
  ])("writes %d %s exactly", (minor, currency, currency_digits, want) => {
    expect(plain(money(minor, { currency, currency_digits }))).toBe(want);
  });

  test("keeps a unit price's digits, and copes with no currency", () => {
    expect([price("0.00425", "USD"), price("20", "USD", 2), price("3.50", "")]).toEqual(["$0.00425", "$20.00", "3.50"]);
  });
});

describe("time", () => {
  test("shows a time on its own wall clock, wherever the viewer is", () => {
    expect(plain(wallTime("2027-01-01T18:00:00-08:00"))).toBe("Fri, Jan 1, 6:00 PM");
    expect(plain(wallTime("2027-01-01T00:30:00+13:00"))).toBe("Fri, Jan 1, 12:30 AM");
  });

  test("says spans and countdowns", () => {
    expect([0, 120, 86_280, 86_400, 259_320].map(span)).toEqual(["0 s", "2 min", "23 h 58 min", "1 day", "3 days"]);
    expect([5, 899, 7200].map(countdown)).toEqual(["0:05", "14:59", "2 h"]);
  });
});

describe("CSV", () => {
  test("reads back what it wrote", () => {
    const rows = [
      ['a "b"', "c,d", ""],
      ["", "two\r\nlines", "e;f"],
    ];
    expect(parseCsv(csv(rows))).toEqual(rows);
  });

  test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx", "\rx", "＝1"])("makes %j inert", (cell) => {
    expect(parseCsv(spreadsheet([["tent", cell]]).slice(1))).toEqual([["tent", `'${cell}`]]);
  });
});

describe("links", () => {
  test.each(["javascript:alert(1)", " JaVaScript:alert(1)", "data:text/html,x", "file:///a", "//shop.example", ""])(
    "refuses %j",
    (text) => {
      expect(webAddress(text)).toBeUndefined();
    },
  );

  test("takes web addresses, and keeps paths out of file names", () => {
    expect(webAddress("HTTPS://shop.example/a b")).toBe("https://shop.example/a%20b");
    expect(fileName("order-../a\\b.csv")).toBe("order-..-a-b.csv");
  });
});
