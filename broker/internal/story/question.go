package story

import "h5i.dev/h5i/receipt"

// admission says what a question of --ask is about.
func admission(q *receipt.Question) string {
	return clip(q.Host) + when(q.Private, ", a private address or blocked port") +
		when(q.Assets, ", for styles, scripts, images and fonts only")
}

func questionLine(q *receipt.Question) string {
	switch q.State {
	case receipt.Asked:
		return "ASKED a person whether to admit " + admission(q)
	case receipt.Admitted:
		return "POLICY WIDENED: " + widening(q)
	case receipt.Declined:
		return "a person DECLINED to admit " + admission(q)
	}
	return "the question about " + admission(q) + " was dropped"
}

func widening(q *receipt.Question) string {
	return "a person admitted " + admission(q) + ". Its digest is now " + q.PolicyDigest
}
