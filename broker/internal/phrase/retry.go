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
	wait, isAsked := Wait(status, header, now)
	if !isAsked {
		return ""
	}
	return fmt.Sprintf("the server asks for a wait of %d s before the next try (Retry-After)", wait/time.Second)
}

// Wait is RetryAfter as a number.
func Wait(status int, header string, now time.Time) (wait time.Duration, isAsked bool) {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	until, err := http.ParseTime(header)
	return time.Duration(max(0, math.Ceil(until.Sub(now).Seconds()))) * time.Second, err == nil
}
