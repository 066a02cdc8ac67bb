package recent

import "testing"

func keep(r *Responses, seq, cause uint64, size int) {
	body := r.Keep(Response{Seq: seq, Cause: cause})
	_, _ = body.Write(make([]byte, size))
	_ = body.Close()
}

func TestOnlyTheLatestAreKept(t *testing.T) {
	for _, c := range []struct{ size, kept int }{{10, MaxBodies}, {MaxBody, MaxTotal / MaxBody}, {MaxBody + 1, MaxTotal / MaxBody}} {
		var r Responses
		for seq := range uint64(c.kept + 1) {
			keep(&r, seq, 1, c.size)
		}
		_, hasFirst := r.Find(0)
		second, hasSecond := r.Find(1)
		if hasFirst || !hasSecond || len(second.Body) != min(c.size, MaxBody) || second.Whole != (c.size <= MaxBody) {
			t.Errorf("size %d: first %t, second %t with %d bytes, whole %t", c.size, hasFirst, hasSecond, len(second.Body), second.Whole)
		}
	}
}

func TestWithholdCoversWhatIsStillOnItsWay(t *testing.T) {
	var r Responses
	stream := r.Keep(Response{Seq: 2, Cause: 1})
	r.Withhold(5)
	_, _ = stream.Write([]byte("token"))
	keep(&r, 6, 5, 1)
	keep(&r, 8, 7, 1)
	for seq, want := range map[uint64]bool{2: false, 6: false, 8: true} {
		if _, kept := r.Find(seq); kept != want {
			t.Errorf("%d is kept: %t", seq, kept)
		}
	}
}
