import { expect, test } from "vitest";
import { type Draft, newDraft, newItem } from "../request/draft";
import { undone } from "./undo";

const [hammock, tent, lantern] = [newItem("hammock"), newItem("tent"), newItem("lantern", "2")];
const before: Draft = { ...newDraft(), items: [hammock], title: "Mine", budget: "50", currency: "EUR" };
const filled: Draft = {
  ...before,
  items: [tent, lantern],
  title: "",
  budget: "200",
  currency: "USD",
  deadline: "2030-06-11",
};

function undoAfter(typed: Partial<Draft>): Draft {
  const now = { ...filled, ...typed };
  return { ...now, ...undone(before, filled, now) };
}

test("with nothing typed since, the form is as it was", () => {
  expect(undoAfter({})).toEqual(before);
});

test("a field that the model did not fill keeps what was typed since", () => {
  const typed = { country: "CA", tolerance: "5%", pasted: "3 mats", answers: { "destination.city": "Banff" } };
  expect(undoAfter(typed)).toEqual({ ...before, ...typed });
});

test("a corrected amount keeps its currency, and a corrected time its day", () => {
  expect(undoAfter({ budget: "180" })).toEqual({ ...before, budget: "180", currency: "USD" });
  expect(undoAfter({ deadlineTime: "09:00" })).toEqual({ ...before, deadline: "2030-06-11", deadlineTime: "09:00" });
});

test("items that were added or changed since stay, beside the earlier ones", () => {
  const [more, mat] = [{ ...lantern, quantity: "3" }, newItem("mat")];
  expect(undoAfter({ items: [tent, more, mat, newItem()] }).items).toEqual([hammock, more, mat]);
});

test("an earlier item that was typed again is not doubled", () => {
  const again = newItem("Hammock", "4");
  expect(undoAfter({ items: [tent, again] }).items).toEqual([again]);
});
