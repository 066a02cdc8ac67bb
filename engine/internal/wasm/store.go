// Package wasm runs WebAssembly in wazero's interpreter, which maps no executable memory.
//
// It gives what the JavaScript API needs and wazero lacks: memories, tables and globals that stand
// alone, imports that are objects and not names, references to functions, and a way to stop any
// code. To that end it rewrites each module before wazero sees it, and makes small modules of its own.
package wasm

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Failure is the type of every error.
type Failure struct {
	Kind    FailureKind
	Message string
}

func (f *Failure) Error() string { return f.Message }

// FailureKind is the name of the class that JavaScript throws for a Failure.
type FailureKind string

// The kinds.
const (
	Invalid    FailureKind = "CompileError"
	Unlinkable FailureKind = "LinkError"
	Trapped    FailureKind = "RuntimeError"
	TooLarge   FailureKind = "RangeError"
)

// Store holds the instances that can be linked with each other. They live as long as it does.
type Store struct {
	runtime   wazero.Runtime
	brake     *Brake
	functions map[uint64]*Function // by reference
	unlisted  []*Instance          // whose functions are yet to be put there
	depth     int                  // of calls from the host
}

const features = api.CoreFeaturesV2 | experimental.CoreFeaturesTailCall | experimental.CoreFeaturesExtendedConst |
	experimental.CoreFeaturesExceptionHandling

// NewStore returns an empty store, whose code a brake can stop.
func NewStore(brake *Brake) *Store {
	config := wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features).WithDebugInfoEnabled(false)
	return &Store{runtime: wazero.NewRuntimeWithConfig(context.Background(), config), brake: brake, functions: map[uint64]*Function{}}
}

// Close lets the brake forget the store.
func (s *Store) Close() {
	s.brake.mu.Lock()
	defer s.brake.mu.Unlock()
	delete(s.brake.flags, s)
}

// Brake stops running code from another goroutine. Its zero value is released.
//
// wazero's own way ends an instance for good, and misses code that recurses without a loop.
// So each instance has a flag, which it reads in each loop and in each function that calls another.
type Brake struct {
	mu     sync.Mutex
	pulled bool
	flags  map[*Store][]api.MutableGlobal
}

// Pull makes all code trap, until Release.
func (b *Brake) Pull() { b.set(true, 1) }

// Release lets code run again.
func (b *Brake) Release() { b.set(false, 0) }

func (b *Brake) set(pulled bool, value uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pulled == pulled {
		return
	}
	b.pulled = pulled
	for _, flags := range b.flags {
		for _, flag := range flags {
			flag.Set(value) // one word, which the interpreter loads anew each time
		}
	}
}

func (b *Brake) add(s *Store, flag api.MutableGlobal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flags == nil {
		b.flags = map[*Store][]api.MutableGlobal{}
	}
	if b.flags[s] = append(b.flags[s], flag); b.pulled {
		flag.Set(1)
	}
}

// escape carries a panic of the host through wazero, which would make an error of it.
type escape struct{ value any }

func (*escape) Error() string { return "the host panicked" }

// asTrap goes on with a panic of the host, and otherwise words wazero's error.
func asTrap(err error) error {
	if escaped, isHosts := errors.AsType[*escape](err); isHosts {
		panic(escaped.value)
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	if strings.Contains(message, "stack overflow") {
		return errTooDeep
	}
	return &Failure{Trapped, message}
}

var errTooDeep = &Failure{TooLarge, "Maximum call stack size exceeded"}
