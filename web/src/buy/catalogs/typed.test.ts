import { expect, test } from "vitest";
import { readDelivery, spellOut } from "./delivery";
import { mistakes, placeByLine } from "./mistakes";
import { newProduct, newShop, readTyped, writeTyped } from "./typed";

const tent = { ...newProduct("2099-06-11"), title: 'Tent, "dome"', price: "99,50" };
const terms = { supplier: "A", shipping: "5", free_shipping_over: "€150", tax: "8.25" };
const shop = { ...newShop("EUR"), ...terms, products: [newProduct(), tent] };
const shops = [shop, newShop("EUR")];
const text = writeTyped(shops);
const fieldsOf = (...typed: typeof shops) => Object.keys(mistakes(typed));

test("typed offers are a plain catalog without their blank rows, and read back", () => {
  expect(text.split("\r\n").slice(1)).toEqual(['A,"Tent, ""dome""",99.50,EUR,5,150,,8.25%,2099-06-11,', ""]);
  expect(readTyped(text)).toMatchObject([
    { supplier: "A", free_shipping_over: "150", products: [{ title: tent.title, price: "99.50" }] },
  ]);
});

test("a catalog that was typed without a threshold or a minimum still opens in the form", () => {
  const earlier = "supplier,title,price,currency,shipping,tax,delivery,url\r\nA,Peg,1,USD,0,,2020-06-11,\r\n";
  expect(readTyped(earlier)).toMatchObject([{ supplier: "A", minimum_order: "", products: [{ title: "Peg" }] }]);
});

test("a file that the form would change is not read into it", () => {
  expect(readTyped(`${text}A,Peg,1,EUR,5,150,,8.25%,3 days,\r\n`)).toHaveLength(1);
  expect(readTyped(`${text}A,Peg,1,USD,5,150,,8.25%,3 days,\r\n`)).toBeUndefined();
  expect(readTyped(`${text}A,Peg,1,EUR,6,150,,8.25%,3 days,\r\n`)).toBeUndefined();
  expect(readTyped(text.replace("2099-06-11", "3 Werktage"))).toBeUndefined();
});

test("blank rows are no mistake unless all are, or their shop is begun", () => {
  expect(fieldsOf(...shops)).toEqual([]);
  expect(fieldsOf(newShop("EUR"))).toHaveLength(5);
  expect(fieldsOf(shop, { ...newShop("EUR"), supplier: "B" })).toHaveLength(4);
});

test.each([
  ["shipping", "cheap"],
  ["shipping", "£5"],
  ["free_shipping_over", "1.500"],
  ["minimum_order", "$20"],
  ["tax", "120"],
  ["tax", "€8"],
])("a shop's %s cannot be %s", (column, value) => {
  expect(fieldsOf({ ...shop, [column]: value })).toEqual([`${shop.id}.${column}`]);
});

test.each([
  ["price", "twelve", "as a number"],
  ["price", "1.299 €", "1299 or 1.2990"],
  ["price", "100 GBP", "in GBP"],
  ["delivery", "2020-01-31", "Jan 31, 2020 has passed"],
  ["delivery", "soon", "such as 3 days"],
])("a product's %s cannot be %s", (column, value, cause) => {
  const found = mistakes([{ ...shop, products: [{ ...tent, [column]: value }] }]);
  expect(found).toEqual({ [`${tent.id}.${column}`]: expect.stringContaining(cause) });
});

test("a product or a shop cannot be repeated, though two shops may sell one product", () => {
  const again = { ...tent, id: "again", title: ' tent,  "DOME"' };
  expect(fieldsOf({ ...shop, products: [tent, again] })).toEqual(["again.title"]);
  expect(fieldsOf(shop, { ...shop, id: "other", supplier: "a", products: [again] })).toEqual(["other.supplier"]);
  expect(fieldsOf(shop, { ...shop, id: "other", supplier: "B", products: [again] })).toEqual([]);
});

test.each([
  ["3", "3 days"],
  ["1", "1 day"],
  ["2 to 4 Business Days", "2-4 business days"],
  ["48h", "48 h"],
  ["tomorrow", "2026-12-30"],
  ["Friday, January 8", "2027-01-08"],
  ["8th Jan 2027", "2027-01-08"],
  ["Dec 20", "2026-12-20"],
  ["08.01.2027", "2027-01-08"],
  ["2027-02-30", undefined],
  ["1.5", undefined],
  ["Jan 5 - 8", undefined],
  ["", undefined],
])("on December 29, 2026, the delivery %s is %s", (typed, want) => {
  expect(readDelivery(typed, "2026-12-29")).toBe(want);
  expect(readDelivery(spellOut(typed, "2026-12-29"), "2026-12-29")).toBe(want);
});

test("a line's problem goes to the field that wrote it", () => {
  const problems = [
    { line: 2, message: "The price is odd." },
    { line: 2, message: "The tax is odd." },
  ];
  expect(placeByLine(shops, problems)).toEqual({
    [`${tent.id}.price`]: "The price is odd.",
    [`${shop.id}.tax`]: "The tax is odd.",
  });
});
