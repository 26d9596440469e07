# "make test" runs every check. It needs Go, Node.js, Python and Chromium, and fetches the rest into .tools.

# Nothing here may reach a real AWS account.
export AWS_EC2_METADATA_DISABLED := true
export AWS_ACCESS_KEY_ID := testing
export AWS_SECRET_ACCESS_KEY := testing
export AWS_REGION := us-east-1
export AWS_ENDPOINT_URL := http://127.0.0.1:9
unexport AWS_PROFILE AWS_SESSION_TOKEN

LINTER_VERSION := 2.12.2
LINTER := .tools/golangci-lint-$(LINTER_VERSION)/bin/golangci-lint
# The linter's cache names files by their full paths. If checkouts shared it, one would be shown
# another's findings, with the exceptions that it can no longer read left out.
export GOLANGCI_LINT_CACHE := $(abspath .tools/lint-cache)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Two kinds of package run without the race detector, except under "make test-race", because it
# would cost them minutes: those whose tests link an SDK of AWS or OpenAI, which it would compile
# a second time, and those with long tests whose goroutines, if they have any, the service's tests run too.
WITH_SDK = $(shell go list -test -f '{{range .Deps}}{{if eq . "github.com/aws/smithy-go" "github.com/aws/jsii-runtime-go" "github.com/openai/openai-go/v3"}}{{$$.ImportPath}} {{end}}{{end}}' ./... | tr ' ' '\n' | grep -v '^\[' | sed 's/[._]test$$//' | sort -u)
SEQUENTIAL = $(shell go list $(addprefix ./shared/internal/,app/api/sequence app/cli/mismatch buy/audit buy/intake/... core/input/... buy/orders buy/planner/... buy/report buy/seal buy/verify core/money))
WITHOUT_RACE = $(WITH_SDK) $(SEQUENTIAL)

.PHONY: test test-go test-race test-web test-aws test-peers test-signin test-model test-reference lint compiled page bench dist

# The checks that keep only one core busy come before the linter, so that "make -j2" ends with none idle.
test: test-go test-aws test-web test-peers lint

# The linter runs vet.
test-go: compiled
	@GORACE=atexit_sleep_ms=0 go test -vet=off -race $(filter-out $(WITHOUT_RACE),$(shell go list ./...))
	@go test -vet=off $(WITHOUT_RACE)

test-race:
	go test -vet=off -race ./...

lint: $(LINTER) compiled
	$(LINTER) run ./...

test-web: web/node_modules compiled
	npm --prefix web run lint
	npm --prefix web test
	npm --prefix web run fresh
	npm --prefix web run e2e

# Other people's MCP client and UCP schemas.
test-peers: compiled
	test/mcp/run
	test/ucp/run

# Signs in at npm's oidc-provider, with the page, the command and an assistant. It is no part of "make test".
test-signin:
	test/signin/run

# A real model, which REHEARSAL_MODEL names. It may cost money, so "make test" leaves it out.
test-model:
	go test -vet=off -count=1 -v -timeout 40m ./shared/start/local -run '^TestARealModel$$' -real-model

# One of UCP's reference merchants, which you have started at the address in MERCHANT.
test-reference:
	@test -n "$(MERCHANT)" || { echo "Give the merchant's address, such as MERCHANT=http://127.0.0.1:3000."; exit 2; }
	go build -o .tools/rehearsal ./cmd/rehearsal
	go test -vet=off -count=1 -v -timeout 30m ./test/reference -merchant $(MERCHANT) -binary $(abspath .tools/rehearsal) -terms '$(or $(TERMS),{})'

test-aws: compiled
	test/aws/run

# Checks that run side by side would otherwise each compile the same packages.
# Unlike "go build", this links nothing.
compiled:
	go list -export ./... >/dev/null

# Builds web/dist, which is committed.
page: web/node_modules
	npm --prefix web run types
	npm --prefix web run build

bench:
	go test -run '^$$' -bench . ./shared/...

dist:
	@for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; file=dist/rehearsal-$$os-$$arch; \
		if [ $$os = windows ]; then file=$$file.exe; fi; \
		echo $$file; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w' -o $$file ./cmd/rehearsal || exit 1; \
	done

web/node_modules: web/package-lock.json
	npm --prefix web ci --no-audit --no-fund
	touch $@

# conda-forge's build saves the two minutes that compiling the linter takes.
$(LINTER):
	micromamba create -q -y -p $(abspath $(@D)/..) -c conda-forge golangci-lint=$(LINTER_VERSION) 2>/dev/null || \
		GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION)
