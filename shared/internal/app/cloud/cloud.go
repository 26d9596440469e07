// Package cloud is Rehearsal on AWS Lambda. It holds what every function needs,
// and links no service's client: those are in the packages below it, so that a
// function links only what it calls.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
)

// A Handler answers an invocation. Lambda names its error by the error's type,
// which is how a state machine knows a PermanentError, so none may be wrapped.
type Handler = func(ctx context.Context, input []byte) ([]byte, error)

type invoker Handler

func (i invoker) Invoke(ctx context.Context, input []byte) ([]byte, error) { return i(ctx, input) }

// Main serves invocations with the handler that open makes from the
// environment, and never returns.
func Main(open func(getenv func(string) string) (Handler, error)) { serve(open, false) }

// MainPaying is [Main] for the one function that may have the merchants' tokens.
func MainPaying(open func(getenv func(string) string) (Handler, error)) { serve(open, true) }

func serve(open func(getenv func(string) string) (Handler, error), pays bool) {
	// Without a limit the collector lets the heap double, past what the function has.
	if megabytes, err := strconv.ParseInt(os.Getenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE"), 10, 64); err == nil {
		debug.SetMemoryLimit(megabytes << 20 / 10 * 8)
	}
	handler, err := open(os.Getenv)
	if err = errors.Join(checkSeparation(os.Environ(), pays), err); err != nil {
		newLog(os.Stdout).Error("could not start", "cause", err.Error())
		os.Exit(1)
	}
	lambda.Start(invoker(handler))
}

// An Env is a function's settings, AWS configuration and log.
type Env struct {
	AWS aws.Config
	Log *slog.Logger
	// Get returns a setting that may be empty.
	Get func(name string) string

	faults []error
}

// NewEnv reads what Lambda tells every function. It takes the role's
// credentials from there and looks nowhere else.
func NewEnv(getenv func(string) string) *Env {
	e := &Env{Get: getenv, Log: newLog(os.Stdout)}
	credentials := aws.Credentials{
		AccessKeyID: e.Need("AWS_ACCESS_KEY_ID"), SecretAccessKey: e.Need("AWS_SECRET_ACCESS_KEY"), SessionToken: getenv("AWS_SESSION_TOKEN"),
	}
	e.AWS = aws.Config{
		Region:      e.Need("AWS_REGION"),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return credentials, nil }),
	}
	if endpoint := getenv("AWS_ENDPOINT_URL"); endpoint != "" {
		e.AWS.BaseEndpoint = &endpoint
	}
	return e
}

// Need returns a setting without which the function cannot start.
func (e *Env) Need(name string) string {
	value := strings.TrimSpace(e.Get(name))
	if value == "" {
		e.Fault(fmt.Errorf("%s is not set; deploy the stack again", name))
	}
	return value
}

// Fault notes a reason for which the function cannot start, unless err is nil.
func (e *Env) Fault(err error) { e.faults = append(e.faults, err) }

// Err returns every fault that has been noted.
func (e *Env) Err() error { return errors.Join(e.faults...) }

// A JobInput is what the job function is invoked with.
type JobInput struct {
	Org string `json:"org"`
	Job string `json:"job"`
}
