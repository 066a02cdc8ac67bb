//go:build !linux

package heap

// region is empty where there are no huge pages to ask for.
type region struct{}

func reserve(int64) region { return region{} }

func (region) useHugePages(bool) {}
