package cdp

import (
	"slices"
	"unicode/utf8"
)

// The bounds of what a context keeps for Network.getResponseBody.
const (
	maxKeptBytes  = 64 << 20
	maxKeptBodies = 2000
)

// bodies are those of the latest responses to a context's present documents.
type bodies struct {
	kept []*exchange // oldest first
	size int
}

func (b *bodies) keep(e *exchange) {
	e.isKept = true
	b.kept = append(b.kept, e)
	b.size += len(e.request.Body)
	b.makeRoom()
}

func (b *bodies) add(e *exchange, piece []byte) {
	if e.isKept {
		e.body = append(e.body, piece...)
		b.size += len(piece)
		b.makeRoom()
	}
}

func (b *bodies) makeRoom() {
	for b.size > maxKeptBytes || len(b.kept) > maxKeptBodies {
		b.release(b.kept[0])
		b.kept = slices.Delete(b.kept, 0, 1)
	}
}

func (b *bodies) release(e *exchange) {
	b.size -= len(e.body) + len(e.request.Body)
	e.body, e.isKept = nil, false
}

func (b *bodies) drop(unwanted func(*exchange) bool) {
	b.kept = slices.DeleteFunc(b.kept, func(e *exchange) bool {
		if unwanted(e) {
			b.release(e)
		}
		return !e.isKept
	})
}

type requestName struct{ RequestID string }

func (c *command) keptExchange(name requestName) (*exchange, error) {
	for _, e := range slices.Backward(c.target.context.bodies.kept) {
		if e.id == name.RequestID && e.target == c.target {
			return e, nil
		}
	}
	return nil, refuse("No resource with given identifier found")
}

func (c *command) responseBody(name requestName) (fields, error) {
	e, err := c.keptExchange(name)
	switch {
	case err != nil:
		return nil, err
	case !e.isComplete:
		return nil, refuse("No data found for resource with given identifier")
	case utf8.Valid(e.body):
		return fields{"body": string(e.body), "base64Encoded": false}, nil
	}
	return fields{"body": e.body, "base64Encoded": true}, nil
}

func (c *command) requestBody(name requestName) (fields, error) {
	e, err := c.keptExchange(name)
	if err != nil {
		return nil, err
	}
	if body := e.request.Body; !utf8.Valid(body) {
		return fields{"postData": body, "base64Encoded": true}, nil
	}
	return fields{"postData": string(e.request.Body), "base64Encoded": false}, nil
}
