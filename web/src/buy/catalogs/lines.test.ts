import { expect, test } from "vitest";
import { combine, difference } from "./lines";

const original = "item,price\ntent,100\nmat,20\n";
const [mine, theirs] = [original.replace("100", "95"), original.replace("20", "25").replaceAll("\n", "\r\n")];

test("changes to different lines are combined, whatever the line ends", () => {
  expect(difference(original, theirs)).toEqual({ removed: ["mat,20"], added: ["mat,25"] });
  expect(combine(original, mine, theirs)).toBe("item,price\r\ntent,95\r\nmat,25\r\n");
});

test.each([
  ["the same line", original.replace("100", "90")],
  ["the number of lines", `${original}peg,1\n`],
  ["the headings", original.replace("price", "price in cents")],
])("a change to %s is not combined", (_, other) => expect(combine(original, mine, other)).toBeUndefined());
