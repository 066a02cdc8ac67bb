package lower

import (
	"errors"
	"io"
	"strings"

	lexing "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// A module's imports and exports must be found before there is a tree, since goja cannot parse
// them, and since what they name should be fetched while it parses. So they are read from tokens.

// lexeme is a significant token. It is small, since a bundle has a million.
type lexeme struct {
	kind       js.TokenType
	start, end int32
	partner    int32 // the index of a bracket's other half, or -1
}

type tokens struct {
	source string
	list   []lexeme
}

// scan tells a regular expression from a division by what precedes it. Where that guess is wrong, the
// brackets do not balance or goja cannot parse the rest, and esbuild's plainer output is scanned instead.
func scan(text string) (_ *tokens, isWhole bool) {
	t := &tokens{source: text, list: make([]lexeme, 0, len(text)/4)}
	input := lexing.NewInputString(text)
	lexer := js.NewLexer(input)
	var open []int32
	for {
		kind, word := lexer.Next()
		at := int32(len(t.list)) //nolint:gosec // a response is far smaller
		switch kind {
		case js.ErrorToken:
			return t, len(open) == 0 && errors.Is(lexer.Err(), io.EOF)
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.DivToken, js.DivEqToken:
			if t.expectsOperand(int(at)-1) || t.startsLineAfterBrace(int(at)-1, input.Offset()-len(word)) {
				kind, word = lexer.RegExp()
			}
		}
		end := int32(input.Offset())                                           //nolint:gosec // likewise
		t.list = append(t.list, lexeme{kind, end - int32(len(word)), end, -1}) //nolint:gosec // likewise
		switch kind {
		case js.OpenBraceToken, js.OpenParenToken, js.OpenBracketToken, js.TemplateStartToken:
			open = append(open, at)
		case js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.TemplateEndToken:
			if len(open) == 0 {
				return t, false
			}
			opening := open[len(open)-1]
			open = open[:len(open)-1]
			t.list[at].partner, t.list[opening].partner = opening, at
		}
	}
}

func (t *tokens) at(i int) lexeme {
	if i < 0 || i >= len(t.list) {
		return lexeme{kind: js.ErrorToken, partner: -1}
	}
	return t.list[i]
}

func (t *tokens) kind(i int) js.TokenType { return t.at(i).kind }
func (t *tokens) partner(i int) int       { return int(t.at(i).partner) }
func (t *tokens) start(i int) int         { return int(t.at(i).start) }
func (t *tokens) end(i int) int           { return int(t.at(i).end) }
func (t *tokens) text(i int) string       { return t.source[t.start(i):t.end(i)] }

// isKeyword tells a keyword from a property of that name.
func (t *tokens) isKeyword(i int, kind js.TokenType) bool {
	return t.kind(i) == kind && t.kind(i-1) != js.DotToken && t.kind(i-1) != js.OptChainToken
}

// endsCondition reports whether a token is the parenthesis that ends the head of an if or its like.
func (t *tokens) endsCondition(i int) bool {
	if t.kind(i) != js.CloseParenToken {
		return false
	}
	head := t.partner(i) - 1
	switch kind := t.kind(head); kind {
	case js.IfToken, js.ForToken, js.WhileToken, js.SwitchToken, js.CatchToken:
		return t.isKeyword(head, kind)
	}
	return false
}

// opensStatements tells the brace of a block or a function's body from that of an object.
func (t *tokens) opensStatements(i int) bool {
	switch t.kind(i - 1) {
	case js.ElseToken, js.TryToken, js.CatchToken, js.FinallyToken, js.DoToken, js.ErrorToken,
		js.SemicolonToken, js.OpenBraceToken, js.CloseBraceToken, js.CloseParenToken:
		return true
	}
	return false
}

// startsLineAfterBrace is how esbuild prints a statement after any block, and never a division.
func (t *tokens) startsLineAfterBrace(last, offset int) bool {
	return t.kind(last) == js.CloseBraceToken && strings.Contains(t.source[t.end(last):offset], "\n")
}

func (t *tokens) expectsOperand(last int) bool {
	switch kind := t.kind(last); kind {
	case js.CloseParenToken:
		return t.endsCondition(last)
	case js.CloseBraceToken:
		return t.opensStatements(t.partner(last))
	case js.CloseBracketToken, js.IncrToken, js.DecrToken, js.StringToken, js.RegExpToken, js.TemplateToken, js.TemplateEndToken,
		js.PrivateIdentifierToken, js.ThisToken, js.TrueToken, js.FalseToken, js.NullToken:
		return false
	default:
		return !js.IsNumeric(kind) && !js.IsIdentifier(kind) && (!js.IsReservedWord(kind) || t.isKeyword(last, kind))
	}
}
