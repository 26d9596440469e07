import { expect, test } from "vitest";
import type { Api, Outcome } from "../../api/types";
import { requiredRows, squareOf } from "./rows";

const result = (condition: string, outcome: Outcome): Api["Result"] => ({
  condition,
  outcome,
  what: condition,
  why: "",
  spend: 0,
});

const plan = (met: number, missed: number, ...results: Api["Result"][]) => ({
  required: { met, missed, stopped: 0, unverified: 0 },
  results,
});

const grid = (...plans: ReturnType<typeof plan>[]) =>
  requiredRows(plans).map(({ id, squares }) => [id, ...squares.map(({ outcome }) => outcome)]);

test("what defeats the first plan comes first, then what defeats any", () => {
  const first = plan(2, 1, result("a", "met"), result("b", "met"), result("c", "missed"));
  const second = plan(2, 1, result("a", "met"), result("b", "missed"), result("c", "met"));
  expect(grid(first, second).map(([id]) => id)).toEqual(["c", "b", "a"]);
});

test("an unlisted cell is called met only when all of its plan's failures are listed", () => {
  const whole = plan(9, 1, result("a", "missed"));
  const cut = plan(5, 5, result("b", "missed"));
  expect(grid(whole, cut)).toEqual([
    ["a", "missed", undefined],
    ["b", "met", "missed"],
  ]);
});

test("several cells are summed up by their worst", () => {
  const square = squareOf([result("a", "met"), result("b", "missed"), result("c", "stopped")]);
  expect(square).toMatchObject({ outcome: "missed", counts: { met: 1, stopped: 1, missed: 1, unverified: 0 } });
  expect(squareOf([])).toBeUndefined();
});
