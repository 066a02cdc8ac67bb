package wasm

import (
	"errors"
	"testing"
)

// withFunction returns a module that exports some code as "f".
func withFunction(code ...byte) []byte {
	b := new(builder)
	b.addFunction("f", Signature{}, code...)
	return b.bytes()
}

func TestCodeCannotReachTheBrake(t *testing.T) {
	_, err := NewStore(new(Brake)).Compile(withFunction(opI32, 0, opGlobalSet, 0))
	if failure, failed := errors.AsType[*Failure](err); !failed || failure.Kind != Invalid {
		t.Errorf("got %v", err)
	}
}

func TestTheBrakeHoldsUntilItIsReleased(t *testing.T) {
	brake := new(Brake)
	store := NewStore(brake)
	module, err := store.Compile(withFunction(opLoop, noResult, opEnd))
	if err != nil {
		t.Fatal(err)
	}
	brake.Pull()
	instance, err := store.Instantiate(module, nil)
	if err != nil {
		t.Fatal(err)
	}
	if instance.function(0).Call(nil) == nil {
		t.Error("a loop ran in an instance that was made while the brake was pulled")
	}
	brake.Release()
	if err := instance.function(0).Call(nil); err != nil {
		t.Error(err)
	}
}

// FuzzCompile rewrites a function's code. Whatever that is, it must come to an end once the brake is pulled.
func FuzzCompile(f *testing.F) {
	f.Add([]byte{opLoop, noResult, 0x0c, 0, opEnd})
	f.Add([]byte{0x12, 0})
	f.Add([]byte{opI32, 3, 0x1a, 0x43, opLoop, 0, 0, 0, 0x1a, opCall, 0})
	f.Fuzz(func(t *testing.T, code []byte) {
		brake := new(Brake)
		store := NewStore(brake)
		module, err := store.Compile(withFunction(code...))
		if err != nil {
			return
		}
		instance, err := store.Instantiate(module, nil)
		if err != nil {
			t.Fatal(err)
		}
		brake.Pull()
		if failure, failed := errors.AsType[*Failure](instance.function(0).Call(nil)); failed && failure.Kind != Trapped {
			t.Errorf("it went on to fail with %v", failure)
		}
	})
}
