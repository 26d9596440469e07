import { json } from "node:stream/consumers";
import { offer, openForm } from "./support/form";
import { inspect } from "./support/inspect";
import { listen } from "./support/listen";
import { answer, button, file, inDays, link, offers, region } from "./support/steps";
import { test as base, expect } from "./support/test";

const day = inDays(12);

const script = {
  draft_request: { items: [{ item: "tent", quantity: 1 }], deadline: `${day} 18:00`, note: "I took it as <b>one</b>." },
  suggest_names: { items: [{ number: 1, names: ["tent"] }] },
  propose_plan: { orders: [{ supplier: "B", lines: [{ item: "tent" }] }], note: "B costs $1 and cannot fail." },
};

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from this pattern.
  env: async ({}, use) => {
    const model = await listen(async (request, reply) => {
      const asked = JSON.stringify(await json(request));
      const single = ["draft_request", "suggest_names"] as const;
      const name = single.find((tool) => asked.includes(`"${tool}"`)) ?? "propose_plan";
      const tool_calls = [{ id: "1", type: "function", function: { name, arguments: JSON.stringify(script[name]) } }];
      const choices = [{ index: 0, finish_reason: "tool_calls", message: { role: "assistant", tool_calls } }];
      const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
      reply.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ choices, usage }));
    });
    await use({ REHEARSAL_MODEL: `openai:scripted url=${model.url}/v1 price=1/2` });
    model.close();
  },
});

test("a model drafts the form and proposes a plan, on the allowance", async ({ page }) => {
  await page.goto("/");
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(file("offers.csv", offers));
  await link(page, /^Next/).click();
  const item = page.getByLabel("Item 1", { exact: true });
  await item.fill("hammock");
  await page.getByLabel("Say it in a sentence").fill("A tent, in twelve days");
  await button(page, "Fill in the form").click();
  await expect(item).toHaveValue("tent");
  await page.getByLabel("Budget").fill("150");
  await button(page, "Undo").click();
  await expect(item).toHaveValue("hammock");
  await expect(page.getByLabel("Budget")).toHaveValue("150");
  await button(page, "Fill in the form").click();
  await expect(item).toHaveValue("tent");
  await expect(page.getByLabel("Needed by")).toHaveValue(day);
  await expect(page.getByLabel("Time (optional)")).toHaveValue("18:00");
  await expect(page.getByText("The sentence leaves the budget to you")).toBeVisible();
  await expect(page.getByRole("figure")).toHaveText(/unverified.*I took it as <b>one<\/b>/);
  await inspect(page, "sentence");
  expect((await (await page.request.get("/api/runs")).json()).runs).toEqual([]);

  await page.getByLabel("Budget").fill("200");
  await button(page, "Rehearse").click();
  await expect(answer(page)).toContainText("Buy from A");
  await expect(page.getByRole("article").filter({ hasText: "Proposed by the model" })).toContainText("$139.00");
  await expect(region(page, "The model's part")).toContainText(/unverified.*cannot fail.*1,000 in, 100 out.*\$0\.0012/);
  await inspect(page, "model-report");

  await link(page, "Allowance").click();
  await expect(page.getByRole("heading", { name: "$4.9964 available" })).toBeVisible();
  await page.getByLabel("US dollars to add").fill("2.50");
  await button(page, "Top up").click();
  await expect(page.getByRole("heading", { name: "$7.4964 available" })).toBeVisible();
  await inspect(page, "allowance");
});

test("a model is asked for more offers, and none counts until it is ticked", async ({ page }) => {
  await openForm(page, { "offers.csv": offers });
  await page.getByLabel("Item 1", { exact: true }).fill("bivouac");
  await button(page, "Ask the model for more").click();
  const suggested = offer(page, /tent.*A · suggested by the model/);
  await expect(suggested).not.toBeChecked();
  await expect(button(page, /^Confirm/)).toHaveCount(0);
  await suggested.check();
  await expect(page.getByText("1 of 1 item can be bought.")).toBeVisible();
});

base("with no model none of that shows, and an assistant's plan is marked", async ({ page }) => {
  await page.goto("/");
  await button(page, "Drop files").click();
  await page.getByLabel("Drop files here").setInputFiles(file("offers.csv", offers));
  await link(page, /^Next/).click();
  await expect(page.getByLabel("Budget")).toBeVisible();
  await expect(page.locator("body")).not.toContainText(/model|sentence|allowance/i);

  const request = { items: ["tent"], budget: "200 USD", deadline: day, catalogs: [{ stored: "offers.csv" }] };
  const reply = await page.request.post("/api/runs", { data: { request, plans: [script.propose_plan] } });
  await page.goto(`/runs/${(await reply.json()).id}`);
  await expect(page.getByRole("article").filter({ hasText: "Proposed by an assistant" })).toContainText(
    /unverified.*cannot fail/,
  );
  await expect(page.locator("body")).not.toContainText(/model|allowance/i);
});
