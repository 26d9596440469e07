// Validates recorded exchanges, a JSON object a line, against @ucp-js/sdk.
// It covers checkouts over REST in two releases. check.py covers the rest.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { z } = require("zod");
const older = require("sdk-2026-01-11");
const current = require("@ucp-js/sdk");

// The SDK's latest release has the checkouts of 2026-04-08, and still the
// envelope and the profile of 2026-01-11. Those two it cannot judge.
const envelope = z.object({ version: z.literal("2026-04-08") });

const releases = {
  "2026-01-11": {
    create: older.ExtendedCheckoutCreateRequestSchema,
    update: older.ExtendedCheckoutUpdateRequestSchema,
    complete: older.PaymentDataSchema,
    checkout: older.ExtendedCheckoutResponseSchema,
    profile: older.UcpDiscoveryProfileSchema,
  },
  "2026-04-08": {
    create: current.ExtendedCheckoutCreateRequestSchema,
    update: current.ExtendedCheckoutUpdateRequestSchema,
    complete: z.object({ payment: current.PaymentSelectionSchema.required() }),
    checkout: current.ExtendedCheckoutResponseSchema.extend({ ucp: envelope }),
  },
};

const counts = new Map();

function check(release, kind, text) {
  const schema = releases[release][kind];
  const result = schema.safeParse(JSON.parse(text));
  assert.ok(result.success, `${release} ${kind}: ${result.error}\n${text}`);
  assert.ok(!schema.safeParse({}).success, `the schema of ${release} ${kind} takes anything`);
  counts.set(`${release} ${kind}`, (counts.get(`${release} ${kind}`) ?? 0) + 1);
}

for (const line of readFileSync(process.argv[2], "utf8").trim().split("\n")) {
  const { release, method, path, request, status, reply } = JSON.parse(line);
  if (!releases[release]) continue;
  if (path.endsWith("/checkout-sessions")) check(release, "create", request);
  if (path.endsWith("/complete")) check(release, "complete", request);
  if (method === "PUT") check(release, "update", request);
  if (path.endsWith("/.well-known/ucp")) {
    if (releases[release].profile && JSON.parse(reply).ucp.version === release) check(release, "profile", reply);
  } else if (path.includes("/checkout-sessions") && status < 300 && JSON.parse(reply).id) {
    check(release, "checkout", reply);
  }
}

for (const [release, schemas] of Object.entries(releases)) {
  for (const kind of Object.keys(schemas)) {
    const count = counts.get(`${release} ${kind}`);
    assert.ok(count, `no ${release} ${kind} was recorded`);
    console.log(`ok  @ucp-js/sdk ${release} ${kind}: ${count} valid`);
  }
}
