package clean

import (
	"strings"
	"testing"
)

func TestMapStringsSeesThroughEscapesAndKeepsOrder(t *testing.T) {
	got, err := MapStrings([]byte(`{"z": ["\u0061\"", 1234, 5.0, null], "a": true}`), strings.NewReplacer("a", "b", "1234", "pin").Replace)
	if want := `{"z":["b\"","pin",5.0,null],"b":true}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
