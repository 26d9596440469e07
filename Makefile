# "make test" runs every check, and "make check" the quick ones. They need Go and Node.js, and install the rest.

# Nothing here may reach a real AWS account.
export AWS_EC2_METADATA_DISABLED := true
export AWS_ACCESS_KEY_ID := testing
export AWS_SECRET_ACCESS_KEY := testing
export AWS_REGION := us-east-1
export AWS_ENDPOINT_URL := http://127.0.0.1:9
unexport AWS_PROFILE AWS_SESSION_TOKEN

# Most compiling is of three SDKs. No test needs them optimised, or needs debugging data.
# Every core has a package to compile, so a compiler is cheapest on one thread.
COMPILE := -dwarf=false -c=1
SDKS := github.com/aws/aws-cdk-go github.com/aws/aws-sdk-go-v2 github.com/openai
export GOFLAGS += '-ldflags=-s -w' '-gcflags=all=$(COMPILE)' $(foreach sdk,$(SDKS),'-gcflags=$(sdk)/...=$(COMPILE) -N -l')
# The compilers, the linter and the CDK run faster when they collect garbage less often.
export NODE_OPTIONS += --max-semi-space-size=64
export GOGC ?= 400
export GOMEMLIMIT ?= 8GiB
export GORACE := atexit_sleep_ms=0
# Benchmarks and releases are built and run with Go's defaults.
GO_WITH_DEFAULTS := env -u GOFLAGS -u GOGC -u GOMEMLIMIT go

# Every check that runs the command runs this one build of it.
export REHEARSAL_BINARY := $(CURDIR)/.tools/rehearsal

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# $(call packages,PATTERNS) lists the Go packages that match, and stops if a pattern's folder has gone.
packages = $(foreach pattern,$1,$(if $(wildcard $(pattern:/...=)),,$(error The Makefile names $(pattern), which does not exist)))$(shell go list -find $1)

# Only infra imports the CDK, which is slow to compile. test/aws/run runs its tests.
WITHOUT_CDK = $(filter-out %/infra,$(call packages,./...))

# Two kinds of package run without the race detector, except under "make test-race", because it
# would cost them minutes: those whose tests link an SDK of AWS or OpenAI, which it would compile
# a second time, and those with long tests whose goroutines, if they have any, the service's tests run too.
# If only a package's "//go:build !race" files link an SDK, it is tested both ways. with_sdk takes the build's flags.
with_sdk = $(shell go list $1 -test -f '{{range .Deps}}{{if eq . "github.com/aws/smithy-go" "github.com/openai/openai-go/v3"}}{{$$.ImportPath}} {{end}}{{end}}' $(WITHOUT_CDK) | tr ' ' '\n' | grep -v '^\[' | sed 's/[._]test$$//')
SEQUENTIAL = $(call packages,./test/released $(addprefix ./shared/internal/,app/api/sequence app/cli/mismatch buy/audit buy/intake/... core/input/... buy/orders buy/planner/... buy/report buy/seal buy/verify core/money))
WITHOUT_RACE = $(sort $(call with_sdk,) $(SEQUENTIAL))
WITH_RACE = $(filter-out $(call with_sdk,-race) $(SEQUENTIAL),$(WITHOUT_CDK))

# SQLite's engine is C translated to Go. Its memory is outside Go's heap, where the race detector does not
# look, so instrumenting it only costs time. Its Go driver is instrumented like everything else.
RACE := -race $(foreach engine,modernc.org/sqlite/lib modernc.org/libc/...,'-gcflags=$(engine)=$(COMPILE) -race=false')

# "make check" runs the slowest packages' tests only while their own folders have uncommitted changes.
SLOW := ./infra $(addprefix ./shared/internal/,app/api/sequence app/cli/mismatch buy/planner)
SLOW_AND_UNCHANGED = $(foreach folder,$(SLOW),$(if $(shell git status --porcelain $(folder)),,$(call packages,$(folder))))
# Tests that run the go command examine the whole tree, so Go cannot tell when their cached results are out of date.
GUARDS = $(call packages,$(addprefix ./,$(dir $(shell git grep -l '"go", ' -- '*_test.go'))))

# Tests spend some of their time waiting, so three checks at once keep two cores busy.
SIDE_BY_SIDE := --no-print-directory -j3 $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)

.PHONY: test check check-go test-go test-go-race test-go-plain test-race lint test-web test-web-source test-browser
.PHONY: test-peers test-mcp test-ucp test-aws test-signin test-model test-reference binary compiled cdk programs chromium page bench dist

# The longest checks start first, so that no core is idle at the end.
test:
	@$(MAKE) $(SIDE_BY_SIDE) binary chromium test-go-race test-browser test-aws test-go test-web test-peers lint

check:
	@$(MAKE) $(SIDE_BY_SIDE) check-go test-web-source lint

check-go: binary programs cdk
	@go test -vet=off $(filter-out $(SLOW_AND_UNCHANGED) $(GUARDS),$(call packages,./...))
	@go test -vet=off -count=1 $(GUARDS)

test-go: test-go-race test-go-plain

# The linter runs vet.
test-go-race: programs
	@go test -vet=off $(RACE) $(WITH_RACE)

# test/ucp/run runs the tests of mismatch, and records their traffic.
test-go-plain: compiled programs
	@go test -vet=off $(filter-out %/cli/mismatch,$(WITHOUT_RACE))

test-race: binary programs
	go test -vet=off -race ./...

lint: cdk
	test/lint/run

test-web: test-web-source test-browser

test-web-source: web/node_modules
	npm --prefix web run lint
	npm --prefix web test

test-browser: web/node_modules binary chromium
	npm --prefix web run fresh
	npm --prefix web run e2e

# Other people's MCP client and UCP schemas.
test-peers: test-mcp test-ucp

test-mcp: binary
	test/mcp/run

test-ucp: compiled programs
	test/ucp/run

test-aws: cdk programs
	test/aws/run

# Signs in at npm's oidc-provider, with the page, the command and an assistant. It is no part of "make test".
test-signin: binary chromium
	test/signin/run

# A real model, which REHEARSAL_MODEL names. It may cost money, so "make test" leaves it out.
test-model:
	go test -vet=off -count=1 -v -timeout 40m ./shared/start/local -run '^TestARealModel$$' -real-model

# One of UCP's reference merchants, which you have started at the address in MERCHANT.
test-reference: binary
	@test -n "$(MERCHANT)" || { echo "Give the merchant's address, such as MERCHANT=http://127.0.0.1:3000."; exit 2; }
	go test -vet=off -count=1 -v -timeout 30m ./test/reference -merchant $(MERCHANT) -binary "$(REHEARSAL_BINARY)" -terms '$(or $(TERMS),{})'

binary:
	go build -o "$(REHEARSAL_BINARY)" ./cmd/rehearsal

# Checks that run side by side would otherwise each compile the same packages. These two link nothing,
# and leave errors for the checks to report.
compiled: binary
	@go list -e -export -test $(WITHOUT_CDK) >/dev/null

cdk: compiled
	go list -e -export -test ./infra >/dev/null

programs:
	@test/install openssl python3

# apt-get cannot run twice at once.
chromium: programs
	@test/install chromium

# Builds web/dist, which is committed.
page: web/node_modules binary
	npm --prefix web run types
	npm --prefix web run build

bench:
	$(GO_WITH_DEFAULTS) test -run '^$$' -bench . ./shared/...

dist:
	@for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; file=dist/rehearsal-$$os-$$arch; \
		if [ $$os = windows ]; then file=$$file.exe; fi; \
		echo $$file; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO_WITH_DEFAULTS) build -trimpath -ldflags '-s -w' -o $$file ./cmd/rehearsal || exit 1; \
	done

web/node_modules: web/package-lock.json
	npm --prefix web ci --no-audit --no-fund
	touch $@
