import { useSyncExternalStore } from "react";

/** Makes a value that lives outside React, with a hook that follows it. */
export function createStore<T>(value: T) {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const get = () => value;
  return {
    get,
    set(next: T) {
      value = next;
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, get),
  };
}

export function storedInTab<T>(key: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores a value for as long as the tab lasts. Without storage, or without room there, it does nothing. */
export function storeInTab(key: string, value: unknown) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The value then lasts as long as the page.
  }
}

const reloads: (() => void)[] = [];

/** Has every tab store read its key again, after the storage was changed behind it. */
export function reloadTabStores() {
  for (const reload of reloads) reload();
}

/**
 * Makes a store that outlasts a reload of its tab. The key holds the version of its format.
 * Where people sign in, auth/owner.ts gives each of them a value of their own.
 */
export function createTabStore<T>(key: string, initial: T) {
  const stored = () => storedInTab<T>(key) ?? initial;
  const store = createStore(stored());
  reloads.push(() => store.set(stored()));
  return {
    ...store,
    set(next: T) {
      store.set(next);
      storeInTab(key, next);
    },
  };
}
