import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startServer, web } from "../../scripts/server.js";
import { listen } from "./listen";
import { test as base } from "./test";

export interface Shop {
  url: string;
  /** Is asked about each payment, by its path. What it returns is the answer, and the sandbox never hears of it. */
  onPayment?: (path: string) => Promise<object | undefined>;
  /** Acts on a checkout, at the sandbox's own address for it, before the buyer reads it. */
  onRead?: (checkout: string) => Promise<unknown>;
  /** The sandbox's ledger, as each payment's supplier and minor units: "A 11900". */
  payments: () => Promise<string[]>;
}

/** What a sandbox sells, and what goes wrong there. */
export interface Goods {
  catalog: string;
  request: object;
  condition?: object;
}

function sandboxArguments(folder: string, goods?: Goods): string[] {
  if (!goods) return [join(web, "../examples/camping/request.yaml")];
  const path = join(folder, "sandbox.json");
  writeFileSync(join(folder, "sandbox.csv"), goods.catalog);
  writeFileSync(path, JSON.stringify({ ...goods.request, catalogs: ["sandbox.csv"] }));
  return goods.condition ? [path, "--condition", JSON.stringify(goods.condition)] : [path];
}

/** Gives each test a sandbox, of the camping example unless it has goods, behind a front that can interfere. */
export const test = base.extend<{ goods: Goods | undefined; play: string | undefined; shop: Shop }>({
  goods: [undefined, { option: true }],
  play: [undefined, { option: true }],

  shop: async ({ server, goods, play }, use) => {
    const sandbox = await startServer({
      binary: process.env.REHEARSAL_BINARY ?? "",
      data: join(server.data, "sandbox"),
      command: ["sandbox", ...sandboxArguments(server.data, goods), ...(play ? ["--play", play] : [])],
    });
    const front = await listen(async (asked, reply) => {
      const instead = asked.url?.endsWith("/complete") && (await shop.onPayment?.(asked.url));
      if (instead) return reply.end(JSON.stringify(instead));
      if (asked.method === "GET" && asked.url?.includes("/checkout-sessions/"))
        await shop.onRead?.(sandbox.url + asked.url);
      const passed = request(sandbox.url + asked.url, { method: asked.method, headers: asked.headers }, (answer) =>
        answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      return asked.pipe(passed.on("error", () => reply.destroy()));
    });
    const payments = async () => {
      const ledger: { payments: { supplier: string; amount: number }[] } = await (
        await fetch(`${sandbox.url}/ledger`)
      ).json();
      return ledger.payments.map(({ supplier, amount }) => `${supplier} ${amount}`);
    };
    const shop: Shop = { url: front.url, payments };
    await use(shop);
    front.close();
    await sandbox.stop();
  },
});

export const applying = { REHEARSAL_APPLY: "on", REHEARSAL_FETCH_ALLOW: "127.0.0.1" };

export const receipts = (page: Page) => page.getByRole("list", { name: "Receipts" });
