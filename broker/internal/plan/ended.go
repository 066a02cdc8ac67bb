package plan

import (
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// Ended is the failure of a verb on a session that is over.
func Ended(record store.Record) *verb.Error {
	failure := verb.Errorf(verb.NoSession, "session %s has ended: %s", record.Session, record.Reason)
	if record.State == store.Died {
		failure = verb.Errorf(verb.SessionDied, "session %s died: %s", record.Session, record.Reason)
	}
	failure.Scene.Session = record.Session
	if record.Server != "" {
		failure.Message += "; open starts another"
		return failure
	}
	words := []string{"h5i", "browser", "open", "URL"}
	if policy.OriginOf(record.URL) != "" {
		words[3] = record.URL
	}
	if record.Name != store.DefaultName && record.Name != "" {
		words = append(words, "--session", record.Name)
	}
	words = append(append(words, "--new"), record.Flags...)
	if record.Ephemeral || record.Identity != "" {
		return verb.Hint(failure, "Start another", phrase.Shell(words...))
	}
	return verb.Hint(failure, "Start another with its cookies", phrase.Shell(append(words, "--restore", record.Session)...))
}
