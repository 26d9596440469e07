import createClient from "openapi-fetch";
import { keepTokens, session } from "../auth/session";
import { reach } from "./connection";
import { isRefusal, refusalFrom } from "./refusal";
import type { paths } from "./schema";

/** Returns a call's body, or throws its refusal. */
export async function call<T>(pending: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await pending;
  if (data === undefined) throw refusalFrom(response.status, error);
  return data;
}

/** Calls the operations that need no account. */
export const openApi = createClient<paths>({ fetch: reach });

let renewal: Promise<void> | undefined;

/** Renews the session or ends it. Callers share one renewal, since a refresh token may work only once. */
function renew(): Promise<void> {
  const refresh_token = session.get()?.refreshToken;
  if (!refresh_token) return Promise.resolve(session.set(null));
  renewal ??= call(openApi.POST("/api/signin/token", { body: { refresh_token } }))
    .then(keepTokens, (error) => {
      if (!isRefusal(error, "unauthenticated", "forbidden")) throw error;
      session.set(null);
    })
    .finally(() => {
      renewal = undefined;
    });
  return renewal;
}

async function reachSignedIn(request: Request): Promise<Response> {
  const send = () => {
    const copy = request.clone();
    const token = session.get()?.idToken;
    if (token) copy.headers.set("Authorization", `Bearer ${token}`);
    return reach(copy);
  };
  if ((session.get()?.expiresMs ?? Number.POSITIVE_INFINITY) <= Date.now()) await renew();
  const used = session.get();
  const response = await send();
  if (response.status !== 401 || !used) return response;
  if (session.get() === used) await renew();
  const retried = await send();
  if (retried.status === 401) session.set(null);
  return retried;
}

/** Calls the API as whoever is signed in. */
export const api = createClient<paths>({ fetch: reachSignedIn });
