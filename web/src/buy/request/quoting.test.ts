import { expect, test } from "vitest";
import { buildRequest, missingTerms } from "./build";
import { type Draft, newDraft } from "./draft";
import { placeProblems } from "./problems";
import { withKeptCheckouts } from "./quoting";
import { reopenedDraft } from "./reopened";
import type { Supplier } from "./sources";
import { sayParts } from "./WhoIsTold";

const shop: Supplier = {
  name: "Shop",
  needs: ["shipping", "delivery"],
  currencies: ["USD"],
  offers: 1,
  terms: { ucp: "https://shop.example" },
};

const drafted = (answers: Draft["answers"]) => ({ ...newDraft(), answers });

const sent = (draft: Draft, suppliers: Supplier[], allRead = true) =>
  buildRequest(draft, { all: [], suppliers, known: allRead ? new Set() : undefined, currency: "USD", reading: false })
    .suppliers;

test("a shop is asked for what is missing, and the request says so either way", () => {
  expect(sent(newDraft(), [shop])).toEqual({ Shop: { quote: "live" } });
  expect(missingTerms(newDraft(), shop)).toEqual([]);
  expect(sent(newDraft(), [{ ...shop, needs: [] }])).toEqual({ Shop: { quote: "never" } });
  expect(sent(newDraft(), [{ ...shop, terms: {} }])).toBeUndefined();

  const typed = drafted({ "suppliers.shop.shipping": "5", "suppliers.default.delivery": "2" });
  expect(sent(typed, [shop])).toMatchObject({ Shop: { quote: "never" } });
  const refused = drafted({ "suppliers.shop.quote": "never" });
  expect(sent(refused, [shop])).toEqual({ Shop: { quote: "never" } });
  expect(missingTerms(refused, shop)).toEqual(["shipping", "delivery"]);
});

test("no shop is asked that the form could not name", () => {
  expect(sent(newDraft(), [shop], false)).toEqual({ Shop: { quote: "live" }, default: { quote: "never" } });
});

test("a reopened request keeps a shop that it knows only by its checkout", () => {
  const suppliers = { Flowers: { ucp: "https://flowers.example", quote: "live", cart: "none" } };
  const form = reopenedDraft("run", { request: { items: [{ item: "roses", quantity: "1" }], suppliers }, notes: [] });
  const found = withKeptCheckouts([], form);
  expect(found).toMatchObject([{ name: "Flowers", ids_only: true }]);
  expect(sent(form, found)).toEqual(suppliers);
});

test("a term that the shop did not give is asked for in its own field", () => {
  const message = "Shop's checkout gives no delivery time that can be read.";
  const problem = {
    field: "catalogs[0]",
    message,
    remedy: "Set suppliers: {Shop: {delivery: 3 days}} in the request.",
  };
  const { errors } = placeProblems([problem], newDraft(), {
    all: [],
    suppliers: [shop],
    currency: "USD",
    reading: false,
  });
  expect(errors).toEqual({ "suppliers.shop.delivery": `${message} Give it here.` });
});

test("the notice tells the address from who it is for", () => {
  expect(sayParts(["name", "street", "postal_code", "phone", "country"], 2)).toBe(
    "Each gets your street, postal code and country. Your name and phone go only to a shop that will not quote otherwise.",
  );
});
