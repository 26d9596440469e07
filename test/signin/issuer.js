// npm's oidc-provider on loopback, with its own screens, and its defaults wherever an operator could leave them.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider, { errors } from "oidc-provider";

/** Anyone can sign in. A login is an email address, which is verified unless it begins with "unverified". */
const claimsOf = (login) => ({
  email: login,
  email_verified: !login.startsWith("unverified"),
  groups: login.startsWith("buyer") ? ["buyer"] : [],
});

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.closeAllConnections();
    return once(server.close(), "close");
  };
  return { server, url: `http://127.0.0.1:${server.address().port}`, close };
}

/** Starts an issuer for the Rehearsal at site. Its access tokens are for that site's MCP endpoint, or for otherApi. */
export async function startIssuer({ site, secret, otherApi }) {
  const { server, url, close } = await listen();
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const provider = new Provider(url, {
    jwks: { keys: [key] },
    cookies: { keys: [randomUUID()] },
    clients: [
      {
        client_id: "rehearsal",
        ...(secret ? { client_secret: secret } : { token_endpoint_auth_method: "none" }),
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: [`${site}/signin`, ...[53171, 53172, 53173].map((port) => `http://localhost:${port}/callback`)],
        post_logout_redirect_uris: [`${site}/`],
      },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...claimsOf(sub) }) }),
    extraTokenClaims: (_, token) => claimsOf(token.accountId),
    features: {
      claimsParameter: { enabled: true },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo(_, resource) {
          if (resource !== `${site}/api/mcp` && resource !== otherApi) throw new errors.InvalidTarget();
          return { scope: "openid email profile", accessTokenFormat: "jwt" };
        },
      },
    },
  });
  const granted = [];
  provider.on("grant.success", (ctx) => granted.push({ type: ctx.oidc.params.grant_type, ...ctx.body }));
  const answer = provider.callback();
  server.on("request", (request, response) => {
    // Its screens would load a font from another host.
    response.setHeader("Content-Security-Policy", "style-src 'unsafe-inline'");
    answer(request, response);
  });
  return { url, close, granted };
}
