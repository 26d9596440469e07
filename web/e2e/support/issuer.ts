import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { text } from "node:stream/consumers";
import { listen } from "./listen";

export const clientId = "rehearsal-page";

/** A user who is named after their one group. */
export const inGroup = (group: string) => ({
  sub: group,
  email: `${group}@example.com`,
  email_verified: true,
  groups: [group],
});

type User = ReturnType<typeof inGroup>;

const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** Starts an OpenID Connect issuer that signs in whoever `conduct` names without asking, and insists on PKCE. */
export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const codes = new Map<string, URLSearchParams>();
  const refreshTokens = new Map<string, User>();
  /** What a test may falsify, and what it may count. */
  const conduct: { state?: string; nonce?: string; error?: string; refreshes: number; user: User } = {
    refreshes: 0,
    user: inGroup("buyer"),
  };

  function tokens(user: User, nonce?: string | null) {
    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      iss: url,
      aud: clientId,
      ...user,
      iat,
      exp: iat + 3600,
      nonce,
    };
    const signed = `${encode({ alg: "RS256", kid: "key" })}.${encode(claims)}`;
    const id_token = `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
    const refresh_token = randomUUID();
    refreshTokens.set(refresh_token, user);
    return { id_token, refresh_token, access_token: "unused", token_type: "Bearer" };
  }

  function redeem(form: URLSearchParams) {
    const refreshToken = form.get("refresh_token") ?? "";
    const user = refreshTokens.get(refreshToken);
    if (user) {
      refreshTokens.delete(refreshToken);
      conduct.refreshes++;
      return tokens(user);
    }
    const code = form.get("code") ?? "";
    const asked = codes.get(code);
    codes.delete(code);
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const sound =
      asked?.get("code_challenge_method") === "S256" &&
      asked.get("code_challenge") === challenge &&
      asked.get("redirect_uri") === form.get("redirect_uri");
    return sound ? tokens(conduct.user, conduct.nonce ?? asked.get("nonce")) : undefined;
  }

  const { url, close } = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", url);
    const json = (body: unknown, status = 200) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    const redirect = (Location: string) => response.writeHead(302, { Location }).end();
    switch (pathname) {
      case "/keys":
        return json({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "key", alg: "RS256", use: "sig" }] });
      case "/authorize": {
        const code = randomUUID();
        codes.set(code, query);
        const answer = new URLSearchParams(conduct.error ? { error: conduct.error } : { code });
        answer.set("state", conduct.state ?? query.get("state") ?? "");
        return redirect(`${query.get("redirect_uri")}?${answer}`);
      }
      case "/token": {
        const granted = redeem(new URLSearchParams(await text(request)));
        return granted ? json(granted) : json({ error: "invalid_grant" }, 400);
      }
      case "/logout":
        return redirect(query.get("post_logout_redirect_uri") ?? "");
      default:
        return json({
          issuer: url,
          jwks_uri: `${url}/keys`,
          authorization_endpoint: `${url}/authorize`,
          token_endpoint: `${url}/token`,
          end_session_endpoint: `${url}/logout`,
        });
    }
  });
  return { url, close, conduct, revoke: () => refreshTokens.clear() };
}
