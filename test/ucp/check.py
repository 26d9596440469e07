"""Validates one release's recorded exchanges against PyPI's ucp-sdk for that release, which must be on the path.

Usage: check.py RELEASE TRAFFIC
"""

import base64
import collections
import importlib
import json
import re
import sys
import uuid

import pydantic

release, traffic = sys.argv[1:]


def model(path):
    module, name = path.rsplit(".", 1)
    return getattr(importlib.import_module("ucp_sdk.models." + module), name)


def shopping(path):
    return model("schemas.shopping." + path)


def having(base=pydantic.BaseModel, **fields):
    return pydantic.create_model(base.__name__, __base__=base, **fields)


def request(verb):
    """The SDK has a request's extensions apart from the request."""
    title = verb.title()
    return having(
        shopping(f"checkout_{verb}_request.Checkout{title}Request"),
        fulfillment=(shopping(f"types.fulfillment_{verb}_request.Fulfillment{title}Request"), None),
        discounts=(shopping("discount.DiscountsObject"), None),
    )


# A message must fit every model that is listed for its kind.
if release == "2026-01-11":
    models = {
        "create": [shopping("fulfillment_create_req.Checkout"), shopping("discount_create_req.Checkout")],
        "update": [shopping("fulfillment_update_req.Checkout"), shopping("discount_update_req.Checkout")],
        "complete": [shopping("payment_data.PaymentData")],
        "checkout": [shopping("fulfillment_resp.Checkout"), shopping("discount_resp.Checkout")],
        "shop profile": [model("discovery.profile_schema.UcpDiscoveryProfile")],
        "agent profile": [model("discovery.profile_schema.UcpDiscoveryProfile")],
    }
else:
    models = {
        "create": [request("create")],
        "update": [request("update")],
        "complete": [shopping("checkout_complete_request.CheckoutCompleteRequest")],
        "checkout": [shopping("fulfillment.Checkout"), shopping("discount.Checkout")],
        "shop profile": [having(ucp=(model("schemas.ucp.BusinessSchema"), ...))],
        "agent profile": [having(ucp=(model("schemas.ucp.PlatformSchema"), ...))],
    }
if release >= "2026-04-08":
    folder = "shopping" if release == "2026-04-08" else "common"
    models["error"] = [model(f"schemas.{folder}.types.error_response.ErrorResponse")]
    models["search"] = [shopping("catalog_search.SearchRequest")]
    models["products"] = [shopping("catalog_search.SearchResponse")]
if release >= "2026-08-25":
    models["shop profile"] = [model("schemas.profile.BusinessSchema")]
    models["agent profile"] = [model("schemas.profile.PlatformSchema")]
    models["MCP call"] = [model("schemas.transports.mcp_tool_call.Request")]
    models["MCP answer"] = [model("schemas.transports.mcp_tool_call.McpToolCallEnvelope")]

adapters = {kind: [pydantic.TypeAdapter(m) for m in listed] for kind, listed in models.items()}
required = [*models, "quote create", "quote checkout"]
if release >= "2026-01-23":
    required += ["create over MCP", "update over MCP", "complete over MCP", "checkout over MCP"]

counts = collections.Counter()
faults = {}  # the first example of each


def problems(kind, message):
    for adapter in adapters[kind]:
        try:
            adapter.validate_json(json.dumps(message), strict=True)
        except pydantic.ValidationError as e:
            yield from (f"{kind}: {'.'.join(map(str, p['loc']))}: {p['msg']}" for p in e.errors())


def check(exchange, kind, message):
    if problem := next(problems(kind, message), None):
        faults.setdefault(problem, f"{exchange['test']}: {json.dumps(message)[:1500]}")
    counts[kind] += 1
    if exchange["purpose"] == "quote":
        counts["quote " + kind] += 1
    if exchange["path"].endswith("/mcp"):
        counts[kind + " over MCP"] += 1


def check_operation(exchange, operation, sent, answered):
    """answered is None for a protocol error, which has no schema."""
    if operation in models:
        check(exchange, operation, sent)
    if answered is None:
        return
    if operation == "search":
        check(exchange, "products", answered)
    else:
        check(exchange, "checkout" if "id" in answered else "error", answered)


def check_rest(exchange, sent, answered):
    method, last = exchange["method"], exchange["path"].rsplit("/", 1)[1]
    operation = {"checkout-sessions": "create", "complete": "complete", "cancel": "cancel", "search": "search"}.get(last)
    operation = operation or {"GET": "get", "PUT": "update"}[method]
    assert "Ucp-Agent" in exchange["headers"], exchange
    uuid.UUID(exchange["headers"]["Request-Id"][0])
    if operation not in ("get", "search"):
        uuid.UUID(exchange["headers"]["Idempotency-Key"][0])
    check_operation(exchange, operation, sent, answered if exchange["status"] < 300 else None)


def check_mcp(exchange, sent, answered):
    if "MCP call" in models:
        check(exchange, "MCP call", sent)
        check(exchange, "MCP answer", answered)
    operation, arguments = sent["params"]["name"].split("_")[0], sent["params"]["arguments"]
    payload = arguments.get("checkout", arguments.get("catalog"))
    if operation == "update":  # Over MCP, the id stands beside the checkout.
        payload = {"id": arguments["id"], **payload}
    check_operation(exchange, operation, payload, answered.get("result", {}).get("structuredContent"))


agents = set()
with open(traffic, encoding="utf-8") as lines:
    for exchange in map(json.loads, lines):
        inline = re.match(r'profile="data:application/json;base64,([^"]*)"', exchange["headers"].get("Ucp-Agent", [""])[0])
        if inline and inline[1] not in agents:
            agents.add(inline[1])
            profile = json.loads(base64.b64decode(inline[1]))
            if profile["ucp"]["version"] == release:
                check(exchange, "agent profile", profile)
        path = exchange["path"]
        if exchange["release"] != release or not re.search(r"/\.well-known/ucp|/checkout-sessions|/catalog/|/mcp$", path):
            continue
        sent, answered = (json.loads(text) if text.startswith("{") else None for text in (exchange["request"], exchange["reply"]))
        if "/.well-known/ucp" in path:
            if exchange["status"] == 200 and answered["ucp"]["version"] == release:
                check(exchange, "shop profile", answered)
        elif not path.endswith("/mcp"):
            check_rest(exchange, sent, answered)
        elif sent["method"] == "tools/call":
            check_mcp(exchange, sent, answered)

for kind in models:
    # Every part of a search is optional, so an empty one is valid.
    if not any(problems(kind, {"query": 1} if kind == "search" else {})):
        faults[f"the schema of {kind} takes anything"] = ""
for kind in required:
    if not counts[kind]:
        faults[f"no {kind} was recorded"] = ""
for fault, example in faults.items():
    print(f"FAIL ucp-sdk {release} {fault}\n     {example}")
if faults:
    sys.exit(1)
print(f"ok  ucp-sdk {release}:", ", ".join(f"{counts[kind]} {kind}" for kind in required))
