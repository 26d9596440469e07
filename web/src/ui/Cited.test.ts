import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Cited, citedLines } from "./Cited";

const text = "Line 4 repeats line 12, past the deadline 5 <b>days</b> ago, and line 99.";

test("a verdict's citations link to the steps that the story has, and the rest stays text", () => {
  expect(citedLines(text)).toEqual([4, 12, 99]);
  expect(renderToStaticMarkup(createElement(Cited, { text, steps: [{ line: 4 }, { line: 5 }, { line: 12 }] }))).toBe(
    '<a href="#step-4">Line 4</a> repeats <a href="#step-12">line 12</a>, past the deadline 5 &lt;b&gt;days&lt;/b&gt; ago, and line 99.',
  );
});
