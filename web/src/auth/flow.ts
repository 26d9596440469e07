// The authorisation code flow with PKCE. The server redeems the code, and checks the token's signature.
import { useQuery } from "@tanstack/react-query";
import { call, openApi } from "../api/client";
import { Refusal } from "../api/refusal";
import type { Api } from "../api/types";
import { webAddress } from "../lib/links";
import { base64url, randomToken } from "../lib/random";
import { routes } from "../lib/routes";
import { createTabStore } from "../lib/store";
import { claimsOf } from "./owner";
import { keepTokens, session } from "./session";

interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

const attempt = createTabStore<Attempt | null>("rehearsal.attempt/1", null);
/** The screen that was asked for. It outlasts an attempt that is refused. */
const link = createTabStore("rehearsal.link/1", routes.start);
/** The screen to open once the issuer has signed somebody out, since it returns only to the start. */
const resume = createTabStore<string | null>("rehearsal.resume/1", null);

/** With two slashes at its start, a path would name another host. */
const here = () => location.pathname.replace(/^\/+/, "/") + location.search + location.hash;
const redirect = () => location.origin + routes.signIn;
const refuse = (message: string) => new Refusal({ code: "unauthenticated", message, remedy: "Sign in again." });

export function useSignIn() {
  return useQuery({
    queryKey: ["signin"],
    queryFn: () => call(openApi.GET("/api/signin")),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

function leaveFor(endpoint: string | undefined, query: Record<string, string | undefined>) {
  const address = webAddress(endpoint);
  if (!address) throw refuse("The sign-in service has no web address.");
  const url = new URL(address);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  location.assign(url);
}

/** Adds to the server's own prompt, unless that already lets somebody choose their account. */
function freshPrompt(endpoint: string | undefined) {
  const prompt = new URLSearchParams(endpoint?.split("?")[1]).get("prompt") ?? "";
  return /login|select_account/.test(prompt) ? prompt : `login ${prompt}`.trim();
}

/** With afresh, the issuer asks who is there even if it remembers somebody. */
export async function beginSignIn({ authorization_endpoint, client_id, scope }: Api["SignIn"], afresh: boolean) {
  if (!isSecureContext) throw new Error("Signing in needs this page to be served over https.");
  if (location.pathname !== routes.signIn) link.set(here());
  const next = { state: randomToken(), nonce: randomToken(), verifier: randomToken() };
  attempt.set(next);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(next.verifier));
  leaveFor(authorization_endpoint, {
    response_type: "code",
    client_id,
    scope,
    redirect_uri: redirect(),
    prompt: afresh ? freshPrompt(authorization_endpoint) : undefined,
    state: next.state,
    nonce: next.nonce,
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  });
}

/** Takes the issuer's answer, once, and returns the path to go on to. */
export async function finishSignIn(answer: URLSearchParams): Promise<string> {
  const asked = attempt.get();
  attempt.set(null);
  if (!asked || answer.get("state") !== asked.state) throw refuse("This sign-in was not started in this tab.");
  const code = answer.get("code");
  if (!code) throw refuse(`The sign-in service refused: ${answer.get("error_description") ?? answer.get("error")}`);
  const body = { code, code_verifier: asked.verifier, redirect_uri: redirect() };
  const tokens = await call(openApi.POST("/api/signin/token", { body }));
  if (claimsOf(tokens.id_token).nonce !== asked.nonce) throw refuse("The sign-in service answered another sign-in.");
  keepTokens(tokens);
  const path = link.get();
  link.set(routes.start);
  return path;
}

/** Ends the session, and the issuer's own where it can. With keepLink, the page comes back to this screen. */
export function signOut({ end_session_endpoint, client_id }: Api["SignIn"], keepLink: boolean) {
  const id_token_hint = session.get()?.idToken;
  session.set(null);
  if (keepLink) resume.set(here());
  const home = location.origin + routes.start;
  if (!end_session_endpoint) return location.assign(home);
  // Cognito knows only logout_uri.
  leaveFor(end_session_endpoint, { client_id, id_token_hint, post_logout_redirect_uri: home, logout_uri: home });
}

/** Puts back the address that signing out was to keep. It is called once, as the page starts. */
export function resumeLink() {
  const path = resume.get();
  if (path === null) return;
  resume.set(null);
  if (here() === routes.start) history.replaceState(null, "", path);
}
