// Run by test/signin/run, from the repository's root.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";
import { listen, startIssuer } from "./issuer.js";

const command = process.env.REHEARSAL_BINARY;
const secret = "a secret+with/odd%characters";
const otherApi = "https://other.example/api/mcp";
const roles = "domain:example.com=member,email:owner@example.com=owner";

const scratch = mkdtempSync(join(tmpdir(), "rehearsal-signin-"));
const environment = () => ({ REHEARSAL_DATA: mkdtempSync(join(scratch, "data-")), TZ: "UTC" });
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM || ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync),
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** Starts an issuer, a server that trusts it, and a browser tab. The server may be given another secret than the issuer's. */
async function start(t, { secret, given = secret, flags = [] } = {}) {
  // Both must be told the server's address before it starts.
  const { url: site, close } = await listen();
  const issuer = await startIssuer({ site, secret, otherApi });
  t.after(issuer.close);
  await close();
  const settings = ["--addr", new URL(site).host, "--public-url", site, "--oidc-issuer", issuer.url, "--oidc-client-id", "rehearsal", "--oidc-prompt", "consent"];
  const server = spawn(command, ["serve", "--log-level", "debug", ...settings, ...flags], { env: { ...environment(), REHEARSAL_OIDC_CLIENT_SECRET: given } });
  t.after(() => server.kill() && once(server, "exit"));
  /** All that the server has logged, and all that it has answered to the tab's sign-in. */
  const said = [];
  server.stderr.on("data", (text) => said.push(String(text)));
  await Promise.race([once(server.stdout, "data"), once(server, "close").then(() => assert.fail(said.join("")))]);
  const page = await browser.newPage();
  t.after(() => page.close());
  page.on("response", async (response) => response.url().startsWith(`${site}/api/signin`) && said.push(await response.text().catch(() => "")));
  return { site, issuer, page, said };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const shows = (page, text) => page.getByText(text).first().waitFor();
const renewals = (issuer) => issuer.granted.filter(({ type }) => type === "refresh_token").length;

async function answerIssuer(page, login) {
  await page.getByPlaceholder("Enter any login").fill(login);
  await page.getByPlaceholder("and password").fill("any");
  await press(page, "Sign-in");
  await press(page, "Continue");
}

async function signIn(page, login) {
  await press(page, "Continue to sign in");
  await answerIssuer(page, login);
}

/** Runs "rehearsal login", and returns what it printed. */
async function logIn({ site, page }, env, login) {
  const child = spawn(command, ["login", "--no-browser", site], { env });
  const ended = once(child, "close");
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  for await (const line of createInterface(child.stderr)) {
    if (!line.trim().startsWith("http")) continue;
    await page.goto(line.trim());
    await answerIssuer(page, login);
  }
  assert.deepEqual(await ended, [0, null]);
  return printed;
}

for (const [name, options] of Object.entries({
  "with no secret and the issuer's groups": { login: "buyer@example.com" },
  "with a secret and a role map": { login: "owner@example.com", secret, flags: ["--oidc-roles", roles] },
})) {
  test(`the page signs in, decides, renews and signs out ${name}`, async (t) => {
    const { site, issuer, page, said } = await start(t, options);
    await page.goto(site);
    await signIn(page, options.login);
    await page.getByRole("button", { name: /Family camping trip/ }).click();
    await page.getByRole("button", { name: /^Accept/ }).first().click();
    await shows(page, `Accepted by ${options.login}`);

    await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
    await page.reload();
    await shows(page, `Accepted by ${options.login}`);
    assert.equal(renewals(issuer), 1);

    await press(page, "Sign out");
    await press(page, "Yes, sign me out");
    await page.waitForURL(`${site}/`);
    await press(page, "Continue to sign in");
    await page.getByPlaceholder("Enter any login").waitFor();

    const kept = [secret, ...issuer.granted.flatMap((tokens) => [tokens.access_token, ...(options.secret ? [tokens.refresh_token] : [])])];
    assert.ok(said.join("").includes("id_token"));
    for (const value of kept) assert.ok(!said.join("").includes(value), "the server gave away what it must keep");
  });

  test(`the command logs in and renews ${name}`, async (t) => {
    const world = await start(t, options);
    const env = environment();
    assert.match(await logIn(world, env, options.login), new RegExp(`You are ${options.login}`));
    const file = join(env.REHEARSAL_DATA, "login.json");
    for (const count of [1, 2]) {
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file)), expires: "2020-01-01T00:00:00Z" }));
      await promisify(execFile)(command, ["runs"], { env });
      assert.equal(renewals(world.issuer), count);
    }
    assert.ok(!readFileSync(file, "utf8").includes(secret));
  });

  test(`an assistant finds the issuer, registers and signs in ${name}`, async (t) => {
    const world = await start(t, options);
    const { client, token } = await connectAssistant(t, world, options.login);
    const result = await client.callTool({ name: "list_catalogs", arguments: {} });
    assert.ok(!result.isError, result.content[0].text);
    const elsewhere = await fetch(`${world.site}/api/me`, { headers: { Authorization: `Bearer ${token}` } });
    assert.equal(elsewhere.status, 401);
  });
}

/** Connects as a hosted assistant does, knowing only the endpoint. With resource, it asks the issuer for a token to that. */
async function connectAssistant(t, { site, page }, login, resource) {
  const back = await listen((_, response) => response.end("Connected."));
  t.after(back.close);
  const saved = {};
  const authProvider = {
    redirectUrl: `${back.url}/back`,
    clientMetadata: { client_name: "Assistant", redirect_uris: [`${back.url}/back`], token_endpoint_auth_method: "none" },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => (saved.verifier = verifier),
    redirectToAuthorization: (address) => (saved.address = address),
    ...(resource && { validateResourceURL: async () => new URL(resource) }),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(`${site}/api/mcp`), { authProvider });
  const client = new Client({ name: "assistant", version: "1" });
  const first = transport();
  await assert.rejects(client.connect(first), UnauthorizedError);
  await page.goto(saved.address.href);
  await answerIssuer(page, login);
  await page.waitForURL(`${back.url}/**`);
  await first.finishAuth(new URL(page.url()).searchParams.get("code"));
  const token = saved.tokens.access_token;
  if (resource) return { token };
  await client.connect(transport());
  t.after(() => client.close());
  return { client, token };
}

test("an access token for another API is refused", async (t) => {
  const world = await start(t);
  const { token } = await connectAssistant(t, world, "buyer@example.com", otherApi);
  assert.equal(JSON.parse(Buffer.from(token.split(".")[1], "base64url")).aud, otherApi);
  const answer = await fetch(`${world.site}/api/mcp`, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
  assert.equal(answer.status, 401);
  assert.match(answer.headers.get("WWW-Authenticate"), /invalid_token/);
});

test("somebody whose address is not verified is told why they have no role", async (t) => {
  const world = await start(t, { flags: ["--oidc-roles", roles] });
  await world.page.goto(world.site);
  await signIn(world.page, "unverified@example.com");
  await shows(world.page, "does not say that your email address is verified");
  await world.page.context().clearCookies();
  assert.match(await logIn(world, environment(), "stranger@example.org"), /lists\s+neither\s+stranger@example.org/);
});

test("somebody who is in no organisation can try another account", async (t) => {
  const { site, page } = await start(t, { flags: ["--oidc-roles", "domain:example.com=member@acme"] });
  await page.goto(site);
  await signIn(page, "stranger@example.org");
  await shows(page, "must belong to one organisation");
  await signIn(page, "colleague@example.com");
  await page.getByRole("button", { name: /Family camping trip/ }).waitFor();
});

for (const [name, given] of Object.entries({ wrong: "an old secret", missing: "" })) {
  test(`a ${name} secret is named as the cause`, async (t) => {
    const { site, page } = await start(t, { secret, given });
    await page.goto(site);
    await signIn(page, "buyer@example.com");
    await shows(page, "does not accept this server's client id and secret");
  });
}
