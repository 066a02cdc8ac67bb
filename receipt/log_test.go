package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// memory is a file that can be made to fail.
type memory struct {
	bytes.Buffer
	fault error
}

func (m *memory) Close() error { return nil }

func (m *memory) Write(line []byte) (int, error) {
	if m.fault != nil {
		return 0, m.fault
	}
	return m.Buffer.Write(line)
}

func inMemory(t *testing.T, flush func() error, scrub scrubber) (*Log, *memory) {
	file := new(memory)
	log := newLog(file, flush, scrub)
	if _, err := log.Append(Start{Session: "s"}); err != nil {
		t.Fatal(err)
	}
	return log, file
}

func everyEvent(text string) []Event {
	args, _ := json.Marshal([]string{"--flag", text})
	return []Event{
		Sandbox{true, text}, Verb{"type", args, text},
		Request{Method: "POST", URL: text, Decision: Allow, Reason: text, Flag: text, Cause: 3, BodySize: 7},
		Address{4, text, text, text}, Response{4, 200, text, 10, 2, text, false},
		Message{4, 3, Sent, 5, true, "ab", text, Page, ""}, Transfer{3, Received, text, text, 9, "cd"},
		Secret{3, "PASS", true, text}, Input{3, "click"},
		Question{State: Admitted, Host: text, Policy: args, PolicyDigest: "ef"},
		Note{3, text}, Result{3, false, "refused", text, text, text}, Handover{"human", text},
	}
}

func TestWriteScrubSealAndVerify(t *testing.T) {
	const secret = `hunter"<2>`
	path := filepath.Join(t.TempDir(), "receipt")
	log, err := Create(path, Start{Session: "s", Name: secret}, func(s string) string { return strings.ReplaceAll(s, secret, "[X]") })
	if err != nil {
		t.Fatal(err)
	}
	for i, event := range everyEvent(`a\"` + secret) {
		if seq, err := log.AppendSync(event); err != nil || seq != uint64(i+2) {
			t.Fatal(seq, err)
		}
	}
	head, err := log.Seal(Closed, secret)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if _, err := Verify(bytes.NewReader(data), Expect{Sealed: true, Head: head}); err != nil || bytes.Contains(data, []byte("hunter")) {
		t.Errorf("%v\n%s", err, data)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Error(info.Mode())
	}
	if _, err := log.Append(Note{}); !errors.Is(err, ErrEnded) || log.Close() != nil {
		t.Error("after the seal:", err)
	}
	if _, err := Create(path, Start{}, nil); !errors.Is(err, ErrUnwritable) {
		t.Error("over another receipt:", err)
	}
}

func TestConcurrentCallersShareASync(t *testing.T) {
	const callers = 16
	var appended, done sync.WaitGroup
	appended.Add(callers)
	flushes := 0
	log, _ := inMemory(t, func() error { appended.Wait(); flushes++; return nil }, nil)
	for range callers {
		done.Go(func() {
			seq, _ := log.Append(Note{})
			appended.Done()
			if err := log.syncThrough(seq); err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	if err := log.Sync(); err != nil || flushes > 2 {
		t.Error(flushes, err)
	}
}

func TestASyncDoesNotCoverALaterLine(t *testing.T) {
	var log *Log
	flushes := 0
	log, _ = inMemory(t, func() error { flushes++; _, err := log.Append(Note{}); return err }, nil)
	if err := errors.Join(log.Sync(), log.Sync()); err != nil || flushes != 2 {
		t.Error(flushes, err)
	}
}

func TestAFailedLogStaysFailed(t *testing.T) {
	for _, failing := range []string{"write", "sync"} {
		var syncFault error
		log, file := inMemory(t, func() error { return syncFault }, nil)
		*map[string]*error{"write": &file.fault, "sync": &syncFault}[failing] = errors.New("fault")
		_, during := log.AppendSync(Note{})
		file.fault, syncFault = nil, nil
		_, after := log.Append(Note{})
		_, sealing := log.Seal(Closed, "")
		for i, err := range []error{during, after, sealing, log.Sync(), log.Err()} {
			if !errors.Is(err, ErrUnwritable) {
				t.Errorf("%s, call %d: %v", failing, i, err)
			}
		}
	}
}

func TestABadEventIsRefusedAndTheLogGoesOn(t *testing.T) {
	log, file := inMemory(t, nil, strings.TrimSpace)
	for _, event := range []Event{Start{}, Request{}, Note{Cause: 2}, Verb{Args: []byte(`{"`)}, Note{Text: strings.Repeat("x", maxLine)}} {
		if _, err := log.Append(event); err == nil || log.Err() != nil {
			t.Errorf("%T: %v", event, err)
		}
	}
	if summary, err := Verify(file, Expect{}); err != nil || summary.Records != 1 {
		t.Error(summary, err)
	}
}

// FuzzWrite shows that whatever text is written verifies.
func FuzzWrite(f *testing.F) {
	for _, text := range []string{"", "a\nb\r\n", "\xff\xc3", `\ufffd`, "\ufffd\u2028<&>\x00\x1b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log, file := inMemory(t, nil, strings.TrimSpace)
		for _, event := range everyEvent(text) {
			if _, err := log.Append(event); err != nil {
				t.Fatal(err)
			}
		}
		if summary, err := Verify(file, Expect{}); err != nil || summary.Records != 14 {
			t.Fatal(summary, err)
		}
	})
}

func BenchmarkAppendSync(b *testing.B) {
	log, err := Create(filepath.Join(b.TempDir(), "receipt"), Start{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	b.SetParallelism(8)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := log.AppendSync(Request{Method: "GET", URL: "https://example.com/", Decision: Allow}); err != nil {
				b.Error(err)
			}
		}
	})
}
