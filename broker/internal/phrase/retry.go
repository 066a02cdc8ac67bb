package phrase

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

// RetryAfter tells what the Retry-After of a 429 or 503 asks for, or returns "". None of the server's own text is in it.
func RetryAfter(status int, header string, now time.Time) string {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return ""
	}
	seconds, err := strconv.ParseUint(header, 10, 32)
	if err != nil {
		until, err := http.ParseTime(header)
		if err != nil {
			return ""
		}
		seconds = uint64(max(0, math.Ceil(until.Sub(now).Seconds())))
	}
	return fmt.Sprintf("the server asks for a wait of %d s before the next try (Retry-After)", seconds)
}
