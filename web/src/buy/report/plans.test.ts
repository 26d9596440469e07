import { expect, test } from "vitest";
import type { Api } from "../../api/types";
import { failuresOf, firstShown, planName, sayCost, survival } from "./plans";

const counts = (met: number, stopped = 0, missed = 0) => ({ met, stopped, missed, unverified: 0 });

test.each([
  [81_000, 0, "$810.00, $10.00 over the budget"],
  [70_000, 0, "$700.00"],
  [70_000, 20_000, "$700.00"],
  [70_000, 75_000, "$700.00, at worst $750.00"],
])("a plan quoted at %i that spent at most %i costs %s", (quoted, worst_spend, says) => {
  expect(sayCost({ quoted, worst_spend }, 80_000, { currency: "USD", currency_digits: 2 })).toBe(says);
});

test("that nothing goes wrong is not counted as a mishap", () => {
  expect(survival({ required: counts(4), stress: counts(18, 1) })).toBe("Survives 18 of 19 mishaps we tried");
  expect(survival({ required: counts(2, 1), stress: counts(0) })).toBe("Survives 1 of 2 mishaps we tried");
  expect(survival({ required: counts(1), stress: counts(0) })).toBeUndefined();
  expect(survival({ required: counts(0, 4), stress: counts(0, 19) })).toBeUndefined();
});

test("the mishaps that cost money come first, and those that were survived or not verified are no failures", () => {
  const result = (outcome: Api["Result"]["outcome"]) => ({ condition: outcome, outcome, what: "", why: "", spend: 0 });
  const groups = [{ id: "", title: "", counts: counts(5, 1, 2), example: result("missed") }];
  expect(failuresOf({ results: [result("met"), result("stopped"), result("unverified")], groups })).toMatchObject([
    { condition: "missed", alike: 2 },
    { condition: "stopped", alike: 0 },
  ]);
});

test("plans with the same name are told apart by a title, and never by an id of the search's", () => {
  const plan = (id: string, ...titles: string[]) => ({ id, name: "A and B", titles, by: "search" });
  const plans = [
    plan("cheapest", "Fewest parcels", "Cheapest in time"),
    plan("cheapest-any-date", "Cheapest whatever the date"),
    plan("fewest-parcels", "Fewest parcels"),
    { ...plan("fastest", "Fastest"), name: "C" },
  ];
  expect(plans.map((one) => planName(one, { plans }))).toEqual([
    "A and B (Cheapest in time)",
    "A and B (Cheapest whatever the date)",
    "A and B (plan 3 of 3)",
    "C",
  ]);
});

test.each([
  ["", 7, 5],
  ["1", 7, 0],
  ["2", 0, 5],
  ["3", 0, 0],
  ["0", 7, 5],
  ["1.5", 0, 0],
])("of eight plans, with page %j in the address and plan %i chosen, the first shown is %i", (page, chosen, first) => {
  expect(firstShown(8, page, chosen)).toBe(first);
});
