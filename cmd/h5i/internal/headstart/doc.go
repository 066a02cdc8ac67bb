// Package headstart starts the renderer of a read or a session as the process begins, so that
// the two initialize side by side. Go initializes a package as soon as its imports allow, and
// nearly all others wait for os, so this one imports neither that nor strings, which comes late too.
// It does nothing off Linux.
package headstart
