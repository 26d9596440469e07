// Run by test/mcp/run, from the repository's root.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const command = process.env.REHEARSAL_BINARY;
const example = (name) => readFileSync(join("examples/camping", name), "utf8");
const order = (supplier, tent) => ({ supplier, lines: [{ item: "tent", offer: tent }, { item: "lantern" }] });

const scratch = mkdtempSync(join(tmpdir(), "rehearsal-mcp-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
const environment = () => ({ REHEARSAL_DATA: mkdtempSync(join(scratch, "data-")), TZ: "UTC" });

async function serve(t) {
  const server = spawn(command, ["serve", "--addr", "127.0.0.1:0", "--json"], { env: environment(), stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill() && once(server, "exit"));
  const [line] = await once(createInterface(server.stdout), "line");
  return JSON.parse(line).url;
}

async function camp(transport, catalog) {
  const client = new Client({ name: "camper", version: "1" });
  await client.connect(transport);
  const call = async (name, args, isError = false) => {
    const result = await client.callTool({ name, arguments: args });
    const { text } = result.content[0];
    assert.equal(result.isError ?? false, isError, text);
    assert.ok(text.length < 6000, `${name} replies with ${text.length} characters`);
    return JSON.parse(text);
  };
  try {
    const { tools } = await client.listTools();
    assert.equal(tools.length, 16);
    for (const tool of tools) {
      assert.doesNotMatch(tool.name, /accept|approve|apply|decline/);
      assert.equal(tool.inputSchema.additionalProperties, false);
    }

    assert.equal((await call("add_catalog", { name: "offers.csv", ...catalog })).offers, 6);
    await call("add_catalog", { name: "other.csv", path: "../office/offers.csv" }, true);
    assert.deepEqual((await call("search_catalogs", { words: "tents" })).offers.map((o) => o.supplier).sort(), ["A", "B", "C"]);

    const report = await call("start_rehearsal", {
      request: `${example("request.yaml")}plans: [A, B, C]\n`,
      plans: [{ orders: [order("A")], note: "A is safe." }, { orders: [order("A", "free-tent")] }],
    });
    const { run } = report;
    assert.equal(report.recommended, "B");
    assert.deepEqual(Object.fromEntries(report.plans.map((p) => [p.id, `${p.by} ${p.spend} ${p.required_met}`])), {
      A: "request $149.00 2 of 4",
      B: "request $179.00 4 of 4",
      C: "request $129.00 0 of 4",
      "assistant-1": "assistant $149.00 2 of 4",
    });
    assert.match(report.notes.join("\n"), /plan 2 was left out.*free-tent/);

    const [failure] = (await call("get_report", { run, plan: "assistant-1" })).plans[0].results;
    const cell = await call("get_cell", { run, plan: "assistant-1", condition: failure.condition });
    assert.equal(cell.outcome, "stopped");
    assert.ok(cell.steps.length > 2);

    const orders = [{ ...order("A"), fallback: [order("B")] }];
    assert.equal((await call("inspect_snapshot", { run })).budget, "$200.00");
    assert.equal((await call("search_offers", { run, item: "tent" })).matching, 3);
    assert.equal((await call("try_plan", { run, orders, disruptions: [{ kind: "stock_out", supplier: "A" }] })).spend, "$179.00");
    assert.match((await call("propose_plan", { run, orders, price: 1 }, true)).error.problems[0].message, /no such key/);
    const next = (await call("propose_plan", { run, orders })).next.split(" ").at(-1);
    assert.equal((await call("get_report", { run: next })).recommended, "assistant-1");

    const link = await call("get_decision_link", { run });
    assert.match(link.url, new RegExp(`^http://127\\.0\\.0\\.1:\\d+/runs/${run}$`));
    assert.match(await (await fetch(link.url)).text(), /<html/);
    assert.equal((await (await fetch(new URL(`/api/runs/${run}`, link.url))).json()).status, "open");
  } finally {
    await client.close();
  }
}

test("on standard input and output", () =>
  camp(new StdioClientTransport({ command, args: ["mcp", "--files", "examples/camping"], env: environment() }), { path: "offers.csv" }));

test("over streamable HTTP", async (t) =>
  camp(new StreamableHTTPClientTransport(new URL("/api/mcp", await serve(t))), { content: example("offers.csv") }));

test("on standard input and output, after login", async (t) => {
  const env = environment();
  const [status] = await once(spawn(command, ["login", await serve(t)], { env, stdio: "ignore" }), "exit");
  assert.equal(status, 0);
  await camp(new StdioClientTransport({ command, args: ["mcp"], env }), { content: example("offers.csv") });
});
