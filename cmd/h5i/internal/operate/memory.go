package operate

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
)

// privateMemory adds up that of some processes and their children. It is unknown without Linux's /proc.
func privateMemory(parents []int) (size int64, isKnown bool) {
	slices.Sort(parents)
	isParent := func(pid int) bool {
		_, found := slices.BinarySearch(parents, pid)
		return found
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || !isParent(pid) && !isParent(parentOf(entry.Name())) {
			continue
		}
		var total, resident, shared int64
		pages, _ := os.ReadFile("/proc/" + entry.Name() + "/statm") // a process that has gone has none
		if _, err := fmt.Sscan(string(pages), &total, &resident, &shared); err == nil {
			size, isKnown = size+(resident-shared)*int64(os.Getpagesize()), true
		}
	}
	return size, isKnown
}

func parentOf(pid string) (parent int) {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	var state string
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent) // the name before it may have spaces
	return parent
}
