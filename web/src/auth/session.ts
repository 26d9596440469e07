import type { Api } from "../api/types";
import { createTabStore, storedInTab } from "../lib/store";
import { handTabTo, nameOwner } from "./owner";

export interface Session {
  idToken: string;
  refreshToken?: string;
  /** By this browser's clock. */
  expiresMs: number;
}

const key = "rehearsal.session/1";

/** Who is signed in. It ends with the tab. */
export const session = createTabStore<Session | null>(key, null);

export function keepTokens(tokens: Api["Tokens"]) {
  handTabTo(tokens.id_token);
  session.set({
    idToken: tokens.id_token,
    refreshToken: tokens.refresh_token ?? session.get()?.refreshToken,
    expiresMs: Date.now() + tokens.expires_in * 1000,
  });
}

/** Keeps the tab's work with its owner. It is called once, as the page starts. */
export function guardTab() {
  const signedIn = session.get();
  if (signedIn) nameOwner(signedIn.idToken);
  // Going back may wake a page that the browser kept whole, with the session and the work of whoever was here then.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && storedInTab<Session>(key)?.idToken !== session.get()?.idToken) location.reload();
  });
}
