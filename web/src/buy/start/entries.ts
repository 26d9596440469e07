// What has been typed on the start screen and not added yet. It lasts through a reload, and "Next" adds it.
import { cache } from "../../api/cache";
import { webAddress } from "../../lib/links";
import { localCurrency } from "../../lib/places";
import { createTabStore } from "../../lib/store";
import { list } from "../../lib/words";
import { addToRequest } from "../catalogs/inRequest";
import { checkedFile } from "../catalogs/mistakes";
import { allCatalogs, freshName, storeCatalog, type Target, viewQuery } from "../catalogs/stored";
import { isBegun, newShop, type Shop, writeTyped } from "../catalogs/typed";
import { chooseCatalog, draft } from "../request/draft";
import { freeName, hashOf } from "./names";

const noShops = () => [newShop(localCurrency())];
const noTable = { text: "", shop: "" };
/** An address that has failed stays to be corrected, but "Next" does not try it again. */
const noAddress = { text: "", failed: false };

export const typedShops = createTabStore<Shop[]>("rehearsal.typing/2", noShops());
export const pastedTable = createTabStore("rehearsal.pasting/1", noTable);
export const shopAddress = createTabStore("rehearsal.address/1", noAddress);

export type Entry = "type" | "paste" | "shop";

export function begunEntries(): Entry[] {
  const { text, failed } = shopAddress.get();
  const begun = {
    type: typedShops.get().some(isBegun),
    paste: pastedTable.get().text.trim() !== "",
    shop: text.trim() !== "" && !failed,
  };
  return (["type", "paste", "shop"] as const).filter((entry) => begun[entry]);
}

export function useBegunEntries(): Entry[] {
  typedShops.useValue();
  pastedTable.useValue();
  shopAddress.useValue();
  return begunEntries();
}

export function clearEntries() {
  typedShops.set(noShops());
  pastedTable.set(noTable);
  shopAddress.set(noAddress);
}

/** Stores what has no file name under a fresh one, unless the very same is kept already. */
async function store(what: string, file: Blob, settings?: Target["settings"]) {
  const [kept, hash] = await Promise.all([allCatalogs(), hashOf(file)]);
  const same = kept.find((one) => one.hash === hash && (one.items || one.settings.supplier === settings?.supplier));
  const { name } = same ?? (await storeCatalog({ name: freeName(freshName(what), kept), settings, base: 0 }, file));
  await addToRequest(name);
}

export async function addTypedShops() {
  const shops = typedShops.get();
  const file = await checkedFile(shops, draft.get().catalogs);
  await store(list(shops.map(({ supplier }) => supplier.trim()).filter(Boolean), 2), file);
  // Whatever was typed in the meantime is not stored, and so has to stay. The same holds for the other ways.
  if (writeTyped(typedShops.get()) === writeTyped(shops)) typedShops.set(noShops());
}

/** Tables that name no shop each get a supplier of their own, or they would count as one order with one shipping fee. */
async function unnamedSupplier(file: Blob): Promise<string> {
  const [kept, hash] = await Promise.all([allCatalogs(), hashOf(file)]);
  const suppliers = kept.filter((one) => one.hash !== hash).map(({ settings }) => ({ name: settings.supplier ?? "" }));
  return freeName("Pasted table", suppliers);
}

export async function addPastedTable(file: Blob) {
  const { text, shop } = pastedTable.get();
  if (!text.trim()) throw new Error("Paste some rows first.");
  await store(shop.trim() || "Pasted table", file, { supplier: shop.trim() || (await unnamedSupplier(file)) });
  if (pastedTable.get().text === text) pastedTable.set(noTable);
}

export function typedAddress(): string | undefined {
  const text = shopAddress.get().text.trim();
  return webAddress(text.includes("://") ? text : `https://${text}`);
}

export async function addShopAddress() {
  const url = typedAddress();
  try {
    if (!url) throw new Error("Give a web address, such as https://shop.example.");
    await cache.fetchQuery({ ...viewQuery({ url }, draft.get().country), staleTime: 0 });
  } catch (error) {
    shopAddress.set({ ...shopAddress.get(), failed: true });
    throw error;
  }
  chooseCatalog({ url });
  if (typedAddress() === url) shopAddress.set(noAddress);
}

/** Begins a shop in the form, for one whose address could not be read. */
export function beginShop(supplier: string) {
  const begun = typedShops.get().filter(isBegun);
  if (!begun.some((shop) => shop.supplier === supplier)) begun.push({ ...newShop(localCurrency()), supplier });
  typedShops.set(begun);
}
