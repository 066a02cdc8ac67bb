package heap

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// flagsAt returns what the kernel says of the mapping that has an address.
func flagsAt(t *testing.T, address uintptr) []string {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	var isInside bool
	for line := range strings.Lines(string(mappings)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil {
			isInside = from <= address && address < to
		} else if flags, found := strings.CutPrefix(line, "VmFlags:"); found && isInside {
			return strings.Fields(flags)
		}
	}
	t.Fatalf("nothing is mapped at %x", address)
	return nil
}

func TestHugePagesAreForWorkAndNotForRest(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	k := &Keeper{huge: reserve(64 << 20)}
	for range 2 {
		if k.Wake(); !slices.Contains(flagsAt(t, k.huge.start), "hg") {
			t.Error("work has no huge pages")
		}
		if k.release(); !slices.Contains(flagsAt(t, k.huge.start), "nh") {
			t.Error("the kernel may fill in what was given back")
		}
	}
}
