import type { Api } from "../api/types";
import { createTabStore, storedInTab } from "../lib/store";
import { recordOwner, switchTabOwner } from "./owner";

interface Session {
  idToken: string;
  refreshToken?: string;
  /** By this browser's clock. */
  expiresMs: number;
}

const key = "rehearsal.session/1";

/** Who is signed in. It ends with the tab. */
export const session = createTabStore<Session | null>(key, null);

export function keepTokens(tokens: Api["Tokens"]) {
  switchTabOwner(tokens.id_token);
  session.set({
    idToken: tokens.id_token,
    refreshToken: tokens.refresh_token ?? session.get()?.refreshToken,
    expiresMs: Date.now() + tokens.expires_in * 1000,
  });
}

/** Keeps the tab's work with its owner. It is called once, as the page starts. */
export function guardTab() {
  const signedIn = session.get();
  if (signedIn) recordOwner(signedIn.idToken);
  // Going back may restore a page from the browser's cache, with an earlier user's session and work.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && storedInTab<Session>(key)?.idToken !== session.get()?.idToken) location.reload();
  });
}
