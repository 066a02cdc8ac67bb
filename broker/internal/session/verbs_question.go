package session

import (
	"fmt"
	"slices"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
)

func allow(t *turn) error {
	var asked []*policy.Refusal
	for _, q := range t.session.questions.list() {
		asked = append(asked, q.refusal)
	}
	admitted, err := policy.ParseAdmission(t.Args.Text(verb.ArgHost), t.Args.On(verb.ArgAssets), asked...)
	if err != nil {
		return t.Verb.Usage("%v", err)
	}
	return t.admitHost(admitted)
}

func (t *turn) admitHost(admitted policy.Admission) (err error) {
	if t.Answer.Result.PolicyDigest, err = t.session.widen(t.Seq, admitted); err != nil {
		return err
	}
	t.Answer.Say("Admitted %s. The page stays: repeat what was refused, or reload for what it could not load.", admitted)
	t.Answer.SayLast("policy: " + t.Answer.Result.PolicyDigest)
	return nil
}

// chosenQuestion returns the one whose ID was given, or nil. Without an ID, the person may mean a request that has just lapsed.
func (t *turn) chosenQuestion() *question {
	waiting := t.session.questions.list()
	if i := slices.IndexFunc(waiting, func(q *question) bool { return q.ID == uint64(t.Args.Count(verb.ArgHeld)) }); i >= 0 {
		return waiting[i]
	}
	return nil
}

func (t *turn) answerQuestion(q *question, yes bool) error {
	t.Answer.Result.Answered = &q.HeldRequest
	if yes {
		return t.admitHost(q.refusal.Admission())
	}
	t.Answer.Say("%s stays refused, and nobody is asked about that again.", q.Host)
	return t.session.decline(t.Seq, q)
}

func describeQuestion(q answer.HeldRequest) string {
	purpose := ""
	if q.Assets {
		purpose = ", for styles, scripts, images and fonts only"
	}
	return fmt.Sprintf("%d: admit %s%s?\n    refused %s %s: %s\n", q.ID, q.Host, purpose, q.Method, q.URL, q.Reason)
}
