package clean

import (
	"fmt"
	"strings"
	"testing"

	"h5i.dev/h5i/broker/internal/secret"
)

func TestNoCutLeavesAPartOfASecret(t *testing.T) {
	const password = `Zq7"horse battery`
	c := Cleaner{new(secret.Vault)}
	c.Vault.Watch("PASS", password, "https://example.com")
	for before := 100; before < 125; before++ {
		label := strings.Repeat("x", before) + "Zq\x017" + password[3:] + strings.Repeat("y", 500)
		got := c.Message(fmt.Sprintf("the first are: %q, %q", label, "b"))
		if strings.Contains(got, "Z") || !strings.HasSuffix(got, `…", "b"`) {
			t.Errorf("a message: %s", got)
		}
	}
	for before := range len(password) {
		entry := (strings.Repeat("x", before) + strings.Repeat(password, 500))[:8000] + "…"
		if got := c.Logged(entry); strings.Contains(got, "Z") || !strings.Contains(got, "[secret:PASS]") {
			t.Errorf("an entry ends in %q", got[len(got)-40:])
		}
	}
}
