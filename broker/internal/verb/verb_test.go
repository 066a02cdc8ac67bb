package verb

import (
	"strings"
	"testing"
)

func TestVerbTableIsWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, verb := range Table() {
		if seen[verb.Name] || verb.Summary == "" || verb.Effect == "" {
			t.Errorf("%s is repeated or incomplete", verb.Name)
		}
		seen[verb.Name] = true
		for _, arg := range verb.Args {
			_, err := arg.canonical(arg.Default)
			if key := verb.Name + " " + arg.Name; seen[key] || arg.Help == "" || arg.Default != "" && err != nil {
				t.Errorf("%s is repeated, has no help, or has a wrong default", key)
			} else {
				seen[key] = true
			}
		}
	}
}

func TestJSONInALegacyCharsetIsRefused(t *testing.T) {
	if _, err := ParseCommand("find", []byte("{\"text\": \"Zo\xeb\"}")); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Error(err)
	}
}
