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

/** Returns what a tab has stored under a key, if it has storage. */
export function storedInTab<T>(key: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Makes a store that outlasts a reload of its tab. The key holds the version of its format. */
export function createTabStore<T>(key: string, initial: T) {
  const store = createStore(storedInTab<T>(key) ?? initial);
  return {
    ...store,
    set(next: T) {
      store.set(next);
      try {
        sessionStorage.setItem(key, JSON.stringify(next));
      } catch {
        // Without storage, the value lasts as long as the page.
      }
    },
  };
}
