package cldr

import (
	"encoding/json"
	"testing"
)

func TestEverySectionIsJSON(t *testing.T) {
	if _, ok := records()["de/dates"]; !ok {
		t.Fatal("there is no section de/dates")
	}
	for name := range records() {
		if text, err := Section(name); err != nil || !json.Valid([]byte(text)) {
			t.Errorf("%s is not JSON: %v", name, err)
		}
	}
}
