package pool

import "net/http"

// Conn is an open connection. The methods that http.ClientConn has too mean what they do there.
type Conn interface {
	http.RoundTripper
	Reserve() error
	Release()
	InFlight() int
	Err() error
	Close() error
	// Multiplexed reports whether it takes several requests at a time.
	Multiplexed() bool
	// OnChange has a function called when it has more room, or ends. That may be within a call of another method.
	OnChange(func())
}

// HTTP2 is a Conn that speaks HTTP/2.
type HTTP2 struct{ *http.ClientConn }

// Multiplexed is true.
func (HTTP2) Multiplexed() bool { return true }

// OnChange sets the connection's state hook.
func (c HTTP2) OnChange(changed func()) { c.SetStateHook(func(*http.ClientConn) { changed() }) }
