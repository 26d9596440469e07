import { rehearse } from "./support/form";
import { inspect } from "./support/inspect";
import { listen } from "./support/listen";
import { group } from "./support/offers";
import {
  acceptButton,
  answer,
  button,
  download,
  file,
  fillLimits,
  inDays,
  link,
  offers,
  region,
} from "./support/steps";
import { expect, test } from "./support/test";

const next = "Next: what you need";

test("two suppliers' files and a list lead to a decision", async ({ page }) => {
  await page.goto("/");
  await button(page, "Drop files").click();
  await page
    .getByLabel("Drop files here")
    .setInputFiles([
      file("Summit.csv", "product,price\nDome tent,99\nStorm lantern,12.50\nRope,ask us\n"),
      file("Bergwelt.csv", "product;price;shipping;delivery\nTrail tent;120,00 €;5,90 €;2 days\nLantern;14,00 €;;\n"),
    ]);
  const summit = page.getByRole("article", { name: "Summit.csv" });
  await expect(page.getByRole("article", { name: "Bergwelt.csv" })).toContainText("Read 2 offers from Bergwelt");
  await expect(summit).toContainText("Line 4, Rope");
  await inspect(page, "start-files");
  await summit.getByLabel("Currency of its prices").selectOption("USD");
  await summit.getByLabel("Currency of its prices").press("Tab");
  await expect(summit.getByLabel("Currency of its prices")).toHaveCount(0);
  await summit.getByLabel("Shipping from Summit").fill("8");

  await link(page, next).click();
  await page.getByText("Paste a list instead").click();
  await page.getByLabel("Your list").fill("1 tent\n2 lantern");
  await button(page, "Use this list").click();
  await expect(page.getByLabel("Item 2", { exact: true })).toHaveValue("lantern");
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(page.getByLabel("Item 1", { exact: true })).toBeFocused();
  await expect(page.getByLabel("Item 1", { exact: true })).toHaveAccessibleDescription(/Nothing is ticked/);
  await inspect(page, "request");

  await page.reload();
  await expect(page.getByLabel("Budget")).toHaveValue("200");
  for (const name of [/Dome tent/, /Trail tent/, /Storm lantern/]) await page.getByRole("checkbox", { name }).check();
  await page.getByLabel("What 1 EUR costs in USD").fill("1.10");
  await page.getByRole("switch", { name: "A shop runs out" }).check();
  await rehearse(page);
  const delivery = group(page, "Summit").getByLabel("Delivery time");
  await expect(delivery).toHaveAccessibleDescription(/gives no delivery time/);
  await delivery.fill("3");
  await rehearse(page);
  await expect(answer(page)).toContainText(/Buy from Summit, with fallbacks.*\$132\.00/);
  await acceptButton(page).click();
  await expect(region(page, "If something goes wrong")).toContainText("Bergwelt");
});

test("typed offers stay text, even with a script for a title, and can be edited", async ({ page }) => {
  const title = '=1+1 <script>alert("tent")</script><img src=x onerror=alert(1)> tent';
  await page.goto("/");
  await button(page, "Another shop").click();
  const rows = [
    ["<b>Trailhead</b>", title, "100", "https://shop.example/tent"],
    ["Summit", "Dome tent", "120", ""],
  ] as const;
  for (const [i, [name, product, price, url]] of rows.entries()) {
    const shop = page.getByRole("group", { name: `Shop ${i + 1}` });
    const values = {
      Shop: name,
      Shipping: "5",
      "Tax % (optional)": "10",
      Product: product,
      Price: price,
      "Arrives by": inDays(4),
      "Link (optional)": url,
    };
    for (const [label, value] of Object.entries(values)) await shop.getByLabel(label, { exact: true }).fill(value);
  }
  await button(page, "Use these offers").click();
  await link(page, next).click();
  await page.getByLabel("Item 1", { exact: true }).fill("tent");
  await page.getByRole("checkbox", { name: title }).check();
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(answer(page)).toContainText(/Buy from <b>Trailhead<\/b>.*\$115\.50/);
  await acceptButton(page).click();
  await expect(page.getByRole("link", { name: title })).toHaveAttribute("href", "https://shop.example/tent");
  expect((await download(page, /^CSV/)).buffer.toString()).toContain(`"'=1+1 <script>`);
  const printable = (await download(page, "Printable brief")).buffer.toString();
  expect(printable).toContain("&lt;script&gt;alert");
  expect(printable.match(/<script|<img/g)).toEqual(["<script"]);

  await link(page, "Catalogs").click();
  await expect(link(page, /Revision 1/)).toBeVisible();
  await inspect(page, "catalogs");
  await link(page, /Revision 1/).click();
  await button(page, "Edit").click();
  await expect(page.getByLabel("Product", { exact: true }).first()).toHaveValue(title);
  await inspect(page, "catalog");
  await page.getByLabel("Price", { exact: true }).first().fill("95");
  await button(page, "Save as a new revision").click();
  await expect(page.getByText("Saved as revision 2.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Offers" })).toContainText("$95.00");
});

test.describe("with a shop on this machine", () => {
  test.use({ env: { REHEARSAL_FETCH_ALLOW: "127.0.0.1" } });

  test("an address and a pasted table are read, and the request can be changed from its report", async ({ page }) => {
    const shop = await listen((request, response) =>
      request.url === "/offers.csv"
        ? response.writeHead(200, { "Content-Type": "text/csv" }).end(offers)
        : response.writeHead(404).end(),
    );
    try {
      await page.goto("/");
      await button(page, "A shop's address").click();
      await page.getByLabel("The address of a shop").fill(`${shop.url}/offers.csv`);
      await button(page, "Read the shop").click();
      await expect(page.getByRole("article")).toContainText("Read 2 offers from A and B");

      await button(page, "Paste a table").click();
      await page.getByLabel("Rows from a spreadsheet").fill("product\tprice\tshipping\tdelivery\ntent\t$150\t0\t1 day");
      await page.getByLabel("Shop, if the rows name none").fill("Corner shop");
      await button(page, "Read the table").click();
      await expect(page.getByText("Read 1 offer from Corner shop")).toBeVisible();
      await inspect(page, "start-pasted");

      await link(page, next).click();
      await page.getByLabel("Item 1", { exact: true }).fill("tent");
      await fillLimits(page, "50");
      await rehearse(page);
      await expect(answer(page)).toContainText("Nothing qualifies");
      await link(answer(page), "Change the request").click();
      await page.getByLabel("Budget").fill("200");
      await rehearse(page);
      await expect(answer(page)).toContainText("Buy from A");
    } finally {
      shop.close();
    }
  });
});
