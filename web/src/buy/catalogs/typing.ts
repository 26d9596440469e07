// What the form for typed offers does on Enter and on its buttons: each step changes the shops and moves the focus.
import { spellOut } from "./delivery";
import { fees, isBegun, isFilled, newProduct, newShop, type Product, type Shop, today } from "./typed";

export interface Step {
  shops: Shop[];
  /** The field to go to, as an id, a dot and a column. With none, the typing is finished. */
  focus?: string;
}

export const withShop = (shops: Shop[], changed: Shop) =>
  shops.map((shop) => (shop.id === changed.id ? changed : shop));

export function addShop(shops: Shop[]): Step {
  const shop = newShop(shops.at(-1)?.currency ?? "USD");
  return { shops: [...shops, shop], focus: `${shop.id}.supplier` };
}

/** Removing the only shop leaves a blank one. */
export function removeShop(shops: Shop[], shop: Shop): Step {
  const rest = shops.filter((other) => other !== shop);
  const near = rest[Math.max(0, shops.indexOf(shop) - 1)] ?? newShop(shop.currency);
  return { shops: rest.length > 0 ? rest : [near], focus: `${near.id}.supplier` };
}

/** A new product arrives when the one above it does, until that is changed. */
export function addProduct(shops: Shop[], shop: Shop): Step {
  const product = newProduct(spellOut(shop.products.at(-1)?.delivery ?? "", today()));
  return { shops: withShop(shops, { ...shop, products: [...shop.products, product] }), focus: `${product.id}.title` };
}

export function removeProduct(shops: Shop[], shop: Shop, product: Product): Step {
  const products = shop.products.filter((other) => other !== product);
  const near = products[Math.max(0, shop.products.indexOf(product) - 1)];
  return { shops: withShop(shops, { ...shop, products }), focus: `${near?.id}.title` };
}

const shopOrder = ["supplier", ...fees, "tax"];

/** Enter goes through a shop's terms to its first product. In a last shop that is still blank, it finishes. */
export function enterInShop(shops: Shop[], shop: Shop, column: string): Step {
  if (shops.length > 1 && shop === shops.at(-1) && !isBegun(shop)) return { shops: shops.slice(0, -1) };
  const next = shopOrder[shopOrder.indexOf(column) + 1];
  return { shops, focus: next ? `${shop.id}.${next}` : `${shop.products[0]?.id}.title` };
}

/** Enter goes to what a product still needs, and then to the next row. In a blank last row, it goes to the next shop. */
export function enterInProduct(shops: Shop[], shop: Shop, product: Product, column: string): Step {
  const below = shop.products[shop.products.indexOf(product) + 1];
  if (!below && shop.products.length > 1 && !isFilled(product)) {
    const rest = removeProduct(shops, shop, product).shops;
    const next = shops[shops.indexOf(shop) + 1];
    return next ? { shops: rest, focus: `${next.id}.supplier` } : addShop(rest);
  }
  if (column === "title") return { shops, focus: `${product.id}.price` };
  if (column === "price" && !product.delivery.trim()) return { shops, focus: `${product.id}.delivery` };
  return below ? { shops, focus: `${below.id}.title` } : addProduct(shops, shop);
}
