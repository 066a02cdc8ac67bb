package main

import (
	"maps"
	"strings"
	"testing"
)

func TestShingles(t *testing.T) {
	for text, want := range map[string]bag{
		"": {}, "Só, two!": {"Só two": 1}, "a b-c d\na b c d": {"a b c d": 2, "b c d a": 1, "c d a b": 1, "d a b c": 1},
	} {
		if got := shingles(text); !maps.Equal(got, want) {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestRepeatsCountInAScore(t *testing.T) {
	got, want := bag{"a": 3, "b": 1}, bag{"a": 1, "c": 1}
	if precision, recall := got.shareIn(want), want.shareIn(got); precision != 0.25 || recall != 0.5 || f1(precision, recall) != 1.0/3 {
		t.Errorf("precision %v, recall %v", precision, recall)
	}
}

func TestABoxMayBeOnePixelOut(t *testing.T) {
	want := []box{{0, 0, 10, 10}, {5, 5, 5, 5}}
	if difference := firstDifference([]box{{1, 0, 9, 10}, {5, 5, 5, 5}}, want); difference != "" {
		t.Error(difference)
	}
	if difference := firstDifference([]box{{0, 0, 10, 10}, {5, 5, 5, 6.1}}, want); !strings.HasPrefix(difference, "div 1 ") {
		t.Errorf("a box that is too tall gives %q", difference)
	}
	if firstDifference(want[:1], want) == "" {
		t.Error("a missing box passes")
	}
}
