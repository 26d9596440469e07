import { beforeEach, expect, test } from "vitest";
import type { Problem } from "../../api/types";
import { buildRequest } from "./build";
import { checkDraft, deadlineFault } from "./checks";
import {
  type Draft,
  draft,
  dropList,
  listedItem,
  moveOptional,
  newDraft,
  newItem,
  renameSupplier,
  setList,
} from "./draft";
import { placeProblems } from "./problems";
import { reopenedDraft } from "./reopened";
import { mergeSuppliers, type Sources, type Supplier, sourceOf } from "./sources";
import { newTermRow } from "./termRows";
import { ticksKey } from "./ticks";
import { inCurrency } from "./units";

const supplier = (name: string, currency: string, more: Partial<Supplier> = {}): Supplier => ({
  name,
  needs: [],
  currencies: [currency],
  offers: 1,
  terms: {},
  ...more,
});

function sourcesOf({ catalogs }: Draft, suppliers: Supplier[], currency = "USD"): Sources {
  const all = catalogs.map((choice) => sourceOf(choice, [], currency, {}));
  return { all, suppliers, known: new Set(suppliers.map(({ name }) => name.toLowerCase())), currency, reading: false };
}

const typed: Draft = {
  ...newDraft(),
  catalogs: [{ stored: "a.csv" }, { url: "https://shop.example/?key=1", settings: { currency: "EUR" } }],
  items: [newItem("constructor"), newItem(), newItem("Lantern ", "2")],
  ticks: { [ticksKey("lantern")]: { offers: [{ supplier: "B", key: "L1", title: "Storm lantern" }], declined: [] } },
  budget: "1,200.50",
  deadline: "2027-06-11",
  timezone: "UTC",
  answers: {
    "suppliers.gone.shipping": "9",
    "suppliers.b.shipping": "5,90",
    "suppliers.b.delivery": "3",
    "rates.EUR.USD": "1.08",
  },
};
const two = [supplier("A", "USD"), supplier("B", "EUR")];

beforeEach(() => draft.set(newDraft()));

test("a draft becomes a request with its units, and with no terms of a supplier that has been left out", () => {
  expect(buildRequest(typed, sourcesOf(typed, two))).toEqual({
    title: "constructor, Lantern",
    items: [
      { item: "constructor", quantity: "1" },
      { item: "Lantern", quantity: "2", offers: [{ supplier: "B", key: "L1" }] },
    ],
    budget: "1,200.50 USD",
    deadline: "2027-06-11",
    timezone: "UTC",
    rates: { EUR: "1.08" },
    suppliers: { B: { shipping: "5,90 EUR", delivery: "3 days" } },
    catalogs: [{ stored: "a.csv" }, { url: "https://shop.example/?key=1", currency: "EUR" }],
    conditions: [{ kind: "lost_reply" }],
  });
});

test("a term that one catalog gives is not needed of another", () => {
  const both = [
    supplier("B", "EUR", { needs: ["shipping", "delivery"] }),
    supplier("b", "EUR", { needs: ["delivery"] }),
  ];
  expect(mergeSuppliers(both)).toMatchObject([{ name: "B", needs: ["delivery"] }]);
});

test("a rate is not carried over to another budget currency", () => {
  expect(buildRequest(typed, sourcesOf(typed, two, "GBP")).rates).toBeUndefined();
});

test("an item whose ticked offers have all left with their catalog is not bought by its name", () => {
  expect(Object.keys(checkDraft(typed, sourcesOf(typed, [supplier("A", "USD")])))).toEqual([
    `${typed.items[2]?.id}.item`,
  ]);
});

test.each([
  ["$300", "CAD", "$300 CAD"],
  ["C$300", "CAD", "C$300 CAD"],
  ["300 cad", "CAD", "300 cad"],
  ["1.299,50 €", "EUR", "1.299,50 € EUR"],
  ["300 kr.", "SEK", "300 kr. SEK"],
  ["¥300", "CNY", "¥300 CNY"],
  ["US$300", "CAD", "US$300"],
  ["£300", "USD", "£300"],
  ["300 EUR", "USD", "300 EUR"],
  ["free", "EUR", "free"],
])("%s where %s is meant is sent as %s", (text, currency, sent) => {
  expect(inCurrency(text, currency)).toBe(sent);
});

test.each([
  ["CAD", "", "CAD"],
  ["EUR", "", "USD"],
  ["CAD", "USD", "USD"],
  ["USD", "AUD", "AUD"],
])("with a budget in %s and the answer %j, a catalog's $ is %s on the form and in the run", (budget, answer, meant) => {
  const source = sourceOf({ stored: "a" }, [supplier("A", "USD", { dollar: true })], budget, { "currency.a": answer });
  expect([source.choice.settings?.currency, source.suppliers[0]?.currencies]).toEqual([meant, [meant]]);
});

test("a list replaces only its own items", () => {
  draft.set({ ...newDraft(), items: [newItem("tent")] });
  setList("a.txt", { items: [{ item: "peg", quantity: 4 }] });
  setList("a.txt", { items: [{ item: "peg", quantity: 6 }] });
  expect(draft.get().items.map(({ name, quantity }) => `${quantity} ${name}`)).toEqual(["1 tent", "6 peg"]);
  dropList("a.txt");
  expect(draft.get().items).toHaveLength(1);
});

test("a list that is dropped on a reopened request does not double its items", () => {
  const items = ["peg", "tent"].map((item) => ({ item, quantity: 4 }));
  draft.set(reopenedDraft("run", { request: { items, catalogs: [], budget: "9.00 USD" }, notes: [] }));
  setList("a.txt", { items: [{ item: "Peg", quantity: 6 }] });
  expect(draft.get().items.map(({ name, quantity }) => `${quantity} ${name}`)).toEqual(["4 tent", "6 Peg"]);
});

test("a list's total for several boards is never multiplied again", () => {
  setList("bom.csv", { items: [{ item: "R-1K", quantity: 20 }], per_board: [{ item: "R-1K", quantity: 2 }] });
  const sent = (times: string) => buildRequest({ ...draft.get(), answers: { times } }, sourcesOf(typed, two)).items;
  expect([sent(""), sent("25")]).toMatchObject([[{ quantity: "20" }], [{ quantity: "2" }]]);
});

test("spares and what is at hand are never multiplied", () => {
  setList("bom.csv", { items: [{ item: "R-1K", quantity: 5 }], adjusted: true });
  const marked = (times: string) =>
    Object.keys(checkDraft({ ...draft.get(), answers: { times } }, sourcesOf(typed, two)));
  expect([marked(""), marked("25")]).toEqual([[], ["times"]]);
});

test("what a list leaves out is skipped by name, unless it is wanted after all or the list has gone", () => {
  draft.set({ ...newDraft(), items: [newItem("c2 ")] });
  setList("bom.csv", { items: [{ item: "R1", quantity: 5 }], left_out: ["C1", "C2"] });
  const sent = () => buildRequest(draft.get(), sourcesOf(typed, two));
  expect(sent()).toMatchObject({ title: "c2, R1", items: [{}, {}, { item: "C1" }], skip: ["C1"] });
  dropList("bom.csv");
  expect(sent()).toMatchObject({ items: [{ item: "c2" }], skip: undefined });
});

test("a renamed part keeps its references, and loses its alternates", () => {
  const part = listedItem({
    item: "R-1K",
    quantity: 2,
    any_of: ["R-1K-B"],
    description: "1k",
    references: ["R1", "R2"],
  });
  const sent = (name: string) => buildRequest({ ...typed, items: [{ ...part, name }] }, sourcesOf(typed, two)).items;
  expect(sent("r-1k")).toMatchObject([{ any_of: ["R-1K-B"], description: "1k", references: ["R1", "R2"] }]);
  expect(sent("R-2K")).toEqual([{ item: "R-2K", quantity: "2", references: ["R1", "R2"] }]);
});

test("a renamed supplier keeps its terms and ticks", () => {
  draft.set(typed);
  renameSupplier("B", "Berg.de");
  expect(buildRequest(draft.get(), sourcesOf(typed, [supplier("Berg.de", "EUR")]))).toMatchObject({
    items: [{}, { offers: [{ supplier: "Berg.de", key: "L1" }] }],
    suppliers: { "Berg.de": { shipping: "5,90 EUR" } },
  });
});

test("a deadline is judged against the order time, if there is one", () => {
  const past = { ...typed, deadline: "2020-06-11" };
  expect(deadlineFault(past)).toMatch(/has passed/);
  expect(deadlineFault({ ...past, orderDay: "2020-06-11", orderTime: "23:00" })).toBeUndefined();
  expect(deadlineFault({ ...past, deadlineTime: "09:00", orderDay: "2020-06-11", orderTime: "09:00" })).toMatch(
    /not after/,
  );
});

test("a reopened request goes back as it came, with a bare fee still in the budget's currency", () => {
  const request = {
    title: "Boards",
    items: [{ item: "R-1K", quantity: "2", references: ["R1", "R2"], offers: [{ supplier: "B", key: "1" }] }],
    times: "25",
    budget: "900.00 USD",
    deadline: "2027-06-18",
    order_at: "2027-06-07 09:00",
    timezone: "America/Chicago",
    rates: { EUR: "1.09" },
    destination: { country: "Germany", city: "Ulm", email: "desk@example.com" },
    catalogs: [{ stored: "b.csv", supplier: "B", columns: { Inner: "pack" } }],
    suppliers: { B: { shipping: "9.90", holidays: ["2027-12-24"] }, default: { tax: "8%", cutoff: "14:00" } },
    plans: "B",
    conditions: [{ kind: "price_rise", by: "50%" }, { kind: "throttled" }],
    stress: "0",
    valid_for: "1h",
  };
  const form = reopenedDraft("run", { request, notes: [] });
  expect(buildRequest(form, sourcesOf(form, two))).toEqual({
    ...request,
    suppliers: { ...request.suppliers, B: { ...request.suppliers.B, shipping: "9.90 USD" } },
  });
});

test("each problem stands beside its field or its catalog, and none is lost", () => {
  const row: Problem = { file: "a.csv", line: 4, field: "price", message: "It is no price." };
  const gone: Problem = { line: 1, field: "catalogs[1]", message: "It is gone." };
  const placed = placeProblems(
    [
      { field: "items[1].quantity", message: "It is negative.", remedy: "Write 1 or more." },
      { field: "items[0].any_of[2]", message: "It is too long." },
      { file: "a.csv", field: "shipping", message: "A.b gives no shipping fee.", remedy: "Set suppliers: {A.b: {}}." },
      { field: "suppliers.default.tax", message: "It is too high.", remedy: "Write less." },
      row,
      gone,
      { message: "It is too large.", remedy: "Split it. Or pass --force." },
    ],
    typed,
    sourcesOf(typed, [supplier("A", "USD"), supplier("A.b", "USD")]),
  );
  expect(placed).toEqual({
    errors: {
      [`${typed.items[2]?.id}.quantity`]: "It is negative. Write 1 or more.",
      [`${typed.items[0]?.id}.item`]: "It is too long. Change it here.",
      "suppliers.a.b.shipping": "A.b gives no shipping fee. Give it here.",
      "suppliers.default.tax": "It is too high. Write less.",
    },
    catalogs: new Map([
      ["a.csv", [row]],
      ["https://shop.example/?key=1", [gone]],
    ]),
    rest: ["It is too large. Split it."],
  });
});

const blankCode = newTermRow("b", "discounts");
const code = newTermRow("b", "discounts", { code: " 100 ", off: "5 €", over: "40" });
const express = newTermRow("B", "shipping_options", { name: "24", shipping: "12", delivery: "1" });
const withRows: Draft = { ...typed, answers: {}, termRows: [blankCode, code, express] };

test("codes and shipping options are sent in their supplier's currency, and follow it to a new name", () => {
  draft.set(withRows);
  renameSupplier("B", "Berg");
  expect(buildRequest(draft.get(), sourcesOf(typed, [supplier("Berg", "EUR")])).suppliers).toEqual({
    Berg: {
      discounts: [{ code: "100", off: "5 € EUR", over: "40 EUR" }],
      shipping_options: [{ name: "24", shipping: "12 EUR", delivery: "1 days" }],
    },
  });
});

test("a code is marked if it is unfinished, repeated or has two readings", () => {
  const bare = newTermRow("B", "discounts", { code: "100", off: "10" });
  const nameless = newTermRow("B", "shipping_options", { shipping: "£3" });
  expect(checkDraft({ ...withRows, termRows: [blankCode, code, bare, nameless] }, sourcesOf(typed, two))).toEqual({
    [`${bare.id}.code`]: expect.stringContaining("already above"),
    [`${bare.id}.off`]: "That has two readings. Write 10% or 10 EUR.",
    [`${nameless.id}.name`]: expect.stringContaining("Name it"),
    [`${nameless.id}.shipping`]: expect.stringContaining("looks like GBP"),
    [`${nameless.id}.delivery`]: expect.stringContaining("delivery time"),
  });
});

test("the server's problem with a code stands beside its row, although blank rows are not sent", () => {
  const fields = ["suppliers.B.discounts[0].off", "suppliers.B.shipping_options[0]"];
  const problems = fields.map((field) => ({ field, message: "It is wrong." }));
  expect(Object.keys(placeProblems(problems, withRows, sourcesOf(typed, two)).errors)).toEqual([
    `${code.id}.off`,
    `${express.id}.name`,
  ]);
});

test("a reopened request keeps its optional items, codes, shipping options and its ban on extra units", () => {
  const request = {
    items: [{ item: "soap", quantity: "7", optional: true }],
    catalogs: [],
    budget: "90.00 USD",
    extra_units: false,
    suppliers: {
      A: { discounts: [{ code: "TEN", off: "10%" }], shipping_options: [] },
      B: { shipping_options: [{ name: "Express", shipping: "12", delivery: "24h" }] },
    },
    conditions: [{ kind: "code_refused" }],
  };
  const form = reopenedDraft("run", { request, notes: [] });
  expect(form.kept.map(({ path }) => path.join("."))).toEqual(["suppliers.A.shipping_options"]);
  expect(buildRequest(form, sourcesOf(form, two))).toMatchObject({
    ...request,
    suppliers: { ...request.suppliers, B: { shipping_options: [{ shipping: "12 USD" }] } },
  });
});

test("a list's optional item stays so when it is renamed, and not once it is switched off", () => {
  const mat = listedItem({ item: "mat", quantity: 1, optional: true });
  const items = [
    { ...mat, name: "rug" },
    { ...mat, optional: false },
  ];
  expect(buildRequest({ ...typed, items }, sourcesOf(typed, two)).items).toEqual([
    { item: "rug", quantity: "1", optional: true },
    { item: "mat", quantity: "1" },
  ]);
});

test("an optional item changes places with the next optional one, and stops at either end", () => {
  const optional = (name: string) => ({ ...newItem(name), id: name, optional: true });
  draft.set({ ...newDraft(), items: [optional("mat"), newItem("tent"), optional("stove")] });
  const moved = (id: string, step: -1 | 1) => {
    moveOptional(id, step);
    return draft
      .get()
      .items.map(({ name }) => name)
      .join(" ");
  };
  expect([moved("stove", -1), moved("stove", -1), moved("mat", 1)]).toEqual(Array(3).fill("stove tent mat"));
});

test.each(["$5 off", "10 percent", "about 20"])("%s is sent as it was typed", (text) => {
  expect(inCurrency(text, "USD")).toBe(text);
});
