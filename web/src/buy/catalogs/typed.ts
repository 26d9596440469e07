// Offers that a shopper types are kept as a plain CSV catalog, which can be read back into the form.
import { serverNow } from "../../api/clock";
import { csv, parseCsv } from "../../lib/csv";
import { amountIn, plainAmount } from "../../lib/money";
import { randomToken } from "../../lib/random";
import { localDay, readDelivery } from "./delivery";

export interface Product {
  id: string;
  title: string;
  price: string;
  delivery: string;
  url: string;
}

export interface Shop {
  id: string;
  supplier: string;
  currency: string;
  shipping: string;
  free_shipping_over: string;
  minimum_order: string;
  tax: string;
  products: Product[];
}

export const newProduct = (delivery = ""): Product => ({ id: randomToken(), title: "", price: "", delivery, url: "" });

export const newShop = (currency: string): Shop => ({
  id: randomToken(),
  supplier: "",
  currency,
  shipping: "",
  free_shipping_over: "",
  minimum_order: "",
  tax: "",
  products: [newProduct()],
});

export const fees = ["shipping", "free_shipping_over", "minimum_order"] as const;

const columns = ["supplier", "title", "price", "currency", ...fees, "tax", "delivery", "url"] as const;

type Row = Record<(typeof columns)[number], string>;

/** A delivery does not count, since a new row copies it from the row above. */
export const isFilled = ({ title, price, url }: Product) => (title + price + url).trim() !== "";

export const isBegun = (shop: Shop) =>
  [shop.supplier, shop.tax, ...fees.map((fee) => shop[fee])].join("").trim() !== "" || shop.products.some(isFilled);

/** The products that become the file's rows, in order. */
export const rowsOf = (shops: Shop[]) =>
  shops.flatMap((shop) => shop.products.filter(isFilled).map((product) => ({ shop, product })));

export const today = () => localDay(serverNow());

export const readShipping = (text: string, currency: string) =>
  /^\s*free\s*$/i.test(text) ? "0" : amountIn(text, currency);

/** Reads a tax rate, and refuses anything with a currency symbol. */
export function readTax(text: string): string | undefined {
  const rate = /\p{Sc}/u.test(text) ? undefined : plainAmount(text.replace(/%\s*$/, ""));
  return rate && Number(rate) <= 100 ? `${rate}%` : undefined;
}

/** Writes every number one way, since a catalog that mixes decimal points and commas is refused. */
function writeRow(shop: Shop, product: Product): Row {
  const amount = (text: string) => amountIn(text, shop.currency) ?? text.trim();
  return {
    supplier: shop.supplier.trim(),
    title: product.title.trim(),
    price: amount(product.price),
    currency: shop.currency,
    shipping: readShipping(shop.shipping, shop.currency) ?? shop.shipping.trim(),
    free_shipping_over: amount(shop.free_shipping_over),
    minimum_order: amount(shop.minimum_order),
    tax: readTax(shop.tax) ?? shop.tax.trim(),
    delivery: readDelivery(product.delivery, today()) ?? product.delivery.trim(),
    url: product.url.trim(),
  };
}

function write(shops: Shop[], header: readonly (keyof Row)[]): string {
  const rows = rowsOf(shops).map(({ shop, product }) => writeRow(shop, product));
  return csv([[...header], ...rows.map((row) => header.map((column) => row[column]))]);
}

export const writeTyped = (shops: Shop[]) => write(shops, columns);

/** Catalogs that were typed before the form had these terms lack their columns. */
const headers = [columns, columns.filter((column) => column !== "free_shipping_over" && column !== "minimum_order")];

/** Reads a catalog back into the form, unless the form would lose any of it. */
export function readTyped(text: string): Shop[] | undefined {
  const [first, ...rows] = parseCsv(text);
  const header = headers.find((known) => known.join() === first?.join());
  if (!header || rows.length === 0 || rows.length > 200) return undefined;
  const shops: Shop[] = [];
  for (const cells of rows) {
    const row: Partial<Row> = Object.fromEntries(header.map((column, i) => [column, cells[i] ?? ""]));
    const { title = "", price = "", delivery = "", url = "", currency = "", ...terms } = row;
    if (!/^[A-Z]{3}$/.test(currency) || !readDelivery(delivery, today())) return undefined;
    if (shops.at(-1)?.supplier !== terms.supplier) shops.push({ ...newShop(currency), ...terms, products: [] });
    shops.at(-1)?.products.push({ ...newProduct(), title, price, delivery, url });
  }
  return write(shops, header) === text ? shops : undefined;
}
