package child

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// LocalTimeZone returns the zone that TZ or the system names, or else UTC.
func LocalTimeZone() (name string, data []byte) {
	const folder = "zoneinfo/"
	path, set := os.LookupEnv("TZ")
	if path = strings.TrimPrefix(path, ":"); !set {
		path = "/etc/localtime"
	}
	if !filepath.IsAbs(path) {
		path = "/usr/share/" + folder + path
	} else if target, err := os.Readlink(path); err == nil && !strings.Contains(path, folder) {
		name = target
	}
	_, name, named := strings.Cut(cmp.Or(name, path), folder)
	data, _ = os.ReadFile(path)
	if _, err := time.LoadLocationFromTZData(name, data); err != nil || !named {
		return "UTC", nil
	}
	return name, data
}

// TimeZone returns the data of the zone with an IANA name, or nil if the system has none.
func TimeZone(name string) []byte {
	if !filepath.IsLocal(name) {
		return nil
	}
	data, _ := os.ReadFile("/usr/share/zoneinfo/" + name)
	if _, err := time.LoadLocationFromTZData(name, data); err != nil {
		return nil
	}
	return data
}
