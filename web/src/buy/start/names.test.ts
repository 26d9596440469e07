import { expect, test } from "vitest";
import { freeName, hasFileName } from "./names";

test.each([
  [{ name: "prices.csv" }, "Prices (1).csv", true],
  [{ name: "Acme - prices.csv" }, "prices.csv", true],
  [{ name: "Acme", former_names: ["prices.csv"] }, "prices.csv", true],
  [{ name: "old prices.csv" }, "prices.csv", false],
  [{ name: "prices (2026).csv" }, "prices (2027).csv", false],
])("%o came from %s: %s", (catalog, file, want) => expect(hasFileName(catalog, file)).toBe(want));

test("a free name is one that no catalog has or had", () => {
  const kept = [{ name: "a (2).csv", former_names: ["a.csv"] }, { name: "b" }];
  expect(["a.csv", "b", "c.csv"].map((name) => freeName(name, kept))).toEqual(["a (3).csv", "b (2)", "c.csv"]);
});
