import { item, offer, openForm, rehearse, rehearsed } from "./support/form";
import { inspect } from "./support/inspect";
import { field, group } from "./support/offers";
import { answer, button, fillLimits, link } from "./support/steps";
import { expect, test } from "./support/test";

const camping = `supplier,sku,title,price,shipping,delivery
Summit,S1,Dome tent,$100,0,1 day
Summit,S2,Storm lantern,$20,0,1 day
Summit,S3,Tent peg,$1,0,1 day
Summit,S4,Trailblazer X2 folding shelter,$80,0,1 day
Ridge,R4,"Folding Shelter, Trailblazer X2",$70,0,1 day
`;

test("a blank item offers nothing to tick, and ticks do not survive a rename", async ({ page }) => {
  await openForm(page, { "camping.csv": camping });
  await expect(page.getByText("Name an item")).toBeVisible();
  await expect(page.getByRole("checkbox")).toHaveCount(0);
  await item(page, 1).fill("lantern");
  await offer(page, /Storm lantern/).check();
  await item(page, 1).fill("tent");
  await expect(offer(page, /Dome tent/)).not.toBeChecked();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(0);
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(item(page, 1)).toHaveAccessibleDescription(/Nothing is ticked/);
  await offer(page, /Dome tent/).check();
  await rehearse(page);
  await expect(answer(page)).toContainText("$100.00");
});

test("searching leaves the item's name alone, and one supplier's offer brings up the other's", async ({ page }) => {
  await openForm(page, { "camping.csv": camping });
  await item(page, 1).fill("gazebo");
  await field(page, "Search the offers").fill("S4");
  await offer(page, /Trailblazer X2 folding shelter/).check();
  await expect(item(page, 1)).toHaveValue("gazebo");
  await expect(offer(page, /Folding Shelter, Trailblazer X2.*Ridge/)).not.toBeChecked();
  await inspect(page, "request-search");
  await offer(page, /Folding Shelter, Trailblazer X2/).check();
  await fillLimits(page, "200");
  await rehearse(page);
  await expect(answer(page)).toContainText(/Buy from Ridge.*\$70\.00/);
});

test("variants are told apart, and those of an exact title can be unticked", async ({ page }) => {
  const shirts = `Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price
shirt,Trail shirt,Size,Small,TS-S,10
shirt,,,Large,TS-L,14
`;
  await openForm(page, { "shirts.csv": shirts });
  await item(page, 1).fill("Trail shirt");
  await fillLimits(page, "50");
  await group(page, "shirts").getByLabel("Shipping", { exact: true }).fill("0");
  await group(page, "shirts").getByLabel("Delivery time").fill("1");
  await expect(offer(page, /Large.*\$14\.00/)).toBeChecked();
  await offer(page, /Small.*\$10\.00/).uncheck();
  await offer(page, /Large/).uncheck();
  await rehearse(page);
  await expect(item(page, 1)).toHaveAccessibleDescription(/Nothing is ticked/);
  await offer(page, /Large/).check();
  await rehearse(page);
  await expect(answer(page)).toContainText("$14.00");
});

test("matches are remembered for the next request, listed, and forgotten", async ({ page }) => {
  await openForm(page, { "camping.csv": camping });
  await item(page, 1).fill("tent");
  await offer(page, /Dome tent/).check();
  await button(page, "Add an item").click();
  await item(page, 2).fill("storm lanterns");
  await button(page, "Reject Storm lantern from Summit").click();
  await expect(offer(page, /Storm lantern.*rejected before/)).not.toBeChecked();
  await button(page, "Remove item 2").click();

  const another = await page.context().newPage();
  await another.goto("/");
  await button(another, /camping\.csv/).click();
  await link(another, /^Next/).click();
  await item(another, 1).fill("Tent");
  await expect(offer(another, /Dome tent/)).toBeChecked();

  await link(page, "Matches").click();
  await expect(page.getByRole("list", { name: "storm lanterns" })).toContainText(/Storm lantern.*Rejected/);
  await inspect(page, "matches");
  await button(page, "Forget Dome tent from Summit").click();
  await expect(page.getByRole("list", { name: "tent" })).toHaveCount(0);
  await another.reload();
  await expect(offer(another, /Dome tent/)).not.toBeChecked();
});

test("in a list of 200, the items that need attention are found, and all are sent", async ({ page }) => {
  const parts = Array.from({ length: 198 }, (_, i) => `PN-${1000 + i}`);
  const rows = parts.map((part) => `Summit,${part},Part ${part},$1,0,1 day\n`).join("");
  const list = [...parts, "kayak", "storm lanterns"].map((name) => `1 ${name}`).join("\n");
  await openForm(page, { "parts.csv": camping + rows, "list.txt": list }, ["list.txt"]);
  await expect(page.getByText("198 of 200 items can be bought.")).toBeVisible();
  await page.getByLabel("Show only those that need attention (2)").check();
  await expect(page.getByLabel(/^Item \d+$/)).toHaveCount(2);
  await button(page, "Remove item 199").click();
  await button(page, "Confirm 1 likely offer").click();
  await expect(page.getByText("199 of 199 items can be bought.")).toBeVisible();
  await fillLimits(page, "500");
  await page.getByRole("switch", { name: "A payment gets no answer" }).uncheck();
  expect((await rehearsed(page)).items).toHaveLength(199);
  await expect(answer(page)).toContainText("$218.00");
});
