// Whatever a tab stores belongs to one person. When somebody else signs in, it is set aside until its owner is back.
import { reloadTabStores, storedInTab, storeInTab } from "../lib/store";

const ownerKey = "rehearsal.owner/1";
const asideKey = (person: string) => `rehearsal.aside/1 ${person}`;

/** Every key is personal, apart from those of signing in. A store that is added later is thus kept apart too. */
const isPersonal = (key: string) => !/^rehearsal\.(session|attempt|link|resume|owner|aside)\//.test(key);

/** Reads an ID token's claims. The server has checked its signature. */
export function claimsOf(idToken: string): Record<string, unknown> {
  const claims = idToken.split(".")[1] ?? "";
  return JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/")));
}

function personOf(idToken: string): string {
  const { iss, sub } = claimsOf(idToken);
  return JSON.stringify([iss, sub]);
}

function takeOut(keys: string[]): Record<string, unknown> {
  const values = Object.fromEntries(keys.map((key) => [key, storedInTab(key)]));
  for (const key of keys) sessionStorage.removeItem(key);
  return values;
}

/** Sets aside the previous user's stored values and restores the new user's. Values with no known owner are dropped. */
export function switchTabOwner(idToken: string) {
  const person = personOf(idToken);
  const owner = storedInTab<string>(ownerKey);
  if (person === owner) return;
  const theirs = takeOut(Object.keys(sessionStorage).filter(isPersonal));
  const own = storedInTab<Record<string, unknown>>(asideKey(person)) ?? {};
  sessionStorage.removeItem(asideKey(person));
  storeInTab(ownerKey, person);
  for (const [key, value] of Object.entries(own)) storeInTab(key, value);
  if (owner) storeInTab(asideKey(owner), theirs);
  reloadTabStores();
}

/** Records the owner of a tab that was signed in before the page recorded owners. */
export function recordOwner(idToken: string) {
  if (!storedInTab(ownerKey)) storeInTab(ownerKey, personOf(idToken));
}
