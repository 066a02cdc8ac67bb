package wasm

// The instructions that are written, or that matter to rewriting.
const (
	opUnreachable = 0x00
	opLoop        = 0x03
	opIf          = 0x04
	opEnd         = 0x0b
	opCall        = 0x10
	opTailCalls   = 0x13 // the last of the four calls
	opLocalGet    = 0x20
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opTableGet    = 0x25
	opTableSet    = 0x26
	opI32         = 0x41
	opNull        = 0xd0
	opRefFunc     = 0xd2
	opMisc        = 0xfc
	noResult      = 0x40
)

// maxLocals is the JavaScript API's limit.
const maxLocals = 50_000

// instruction reads one. It refuses the globals that rewriting adds, so that no code can release the brake.
func (m *Module) instruction(r *reader) (op byte) {
	switch op = r.byte(); {
	case op == opGlobalGet || op == opGlobalSet:
		if index := r.number(); index >= len(m.spaces[GlobalKind]) {
			invalid("there is no global %d", index)
		}
	case op == opRefFunc:
		m.refer(r.number())
	case op >= 0x02 && op <= opIf:
		r.blockType()
	case op == 0x08, op == 0x0c, op == 0x0d, op == opCall, op == 0x12, op >= opLocalGet && op <= opTableSet,
		op >= 0x3f && op <= 0x42, op == opNull:
		r.skipNumber()
	case op == 0x0e: // br_table
		r.skipNumbers(r.count() + 1)
	case op == 0x11 || op == opTailCalls:
		r.skipNumbers(2)
	case op >= 0x28 && op <= 0x3e:
		r.memoryArgument()
	case op == 0x1c: // select with types
		r.valueTypes()
	case op == 0x1f: // try_table
		r.blockType()
		for range r.count() {
			r.skipNumbers(2 - int(r.byte()>>1&1))
		}
	case op == 0x43 || op == 0x44:
		r.take(4 * int(op-0x42))
	case op == opMisc:
		r.miscArguments()
	case op == 0xfd:
		r.vectorArguments()
	case op <= 0x01, op == 0x05, op == 0x0a, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4, op == 0xd1:
	default:
		invalid("h5i does not have the instruction %#x: it lacks threads, garbage collection and the legacy exceptions", op)
	}
	return op
}

func (r *reader) skipNumbers(count int) {
	for range count {
		r.skipNumber()
	}
}

func (r *reader) blockType() {
	if len(r.rest) > 0 && r.rest[0] > noResult && r.rest[0] < 0x80 {
		r.valueType()
	} else {
		r.skipNumber()
	}
}

func (r *reader) memoryArgument() {
	const namesMemory = 64
	if r.number() >= namesMemory {
		invalid("h5i has only one memory in a module")
	}
	r.skipNumber()
}

func (r *reader) miscArguments() {
	switch op := r.number(); {
	case op == 8 || op == 10 || op == 12 || op == 14:
		r.skipNumbers(2)
	case op > 8:
		r.skipNumber()
	}
}

func (r *reader) vectorArguments() {
	switch op := r.number(); {
	case op <= 11 || op == 92 || op == 93:
		r.memoryArgument()
	case op == 12 || op == 13:
		r.take(16)
	case op >= 21 && op <= 34:
		r.byte()
	case op >= 84 && op <= 91:
		r.memoryArgument()
		r.byte()
	case op > 255:
		invalid("h5i does not have the relaxed vector instructions")
	}
}

// constant reads an expression that has no blocks.
func (m *Module) constant(r *reader) {
	for done := false; !done; {
		done = m.instruction(r) == opEnd
	}
}

// withBrake returns a function's body, with a check at the top of each loop, and at its start if it calls.
func (m *Module) withBrake(body, check []byte) []byte {
	r, locals := reader{body}, 0
	for range r.count() {
		if locals += r.number(); locals > maxLocals {
			invalid("a function has over %d locals", maxLocals)
		}
		r.valueType()
	}
	start := len(body) - len(r.rest)
	out := append(append(make([]byte, 0, len(body)+4*len(check)), body[:start]...), check...)
	copied, calls := start, false
	for len(r.rest) > 0 {
		op := m.instruction(&r)
		if calls = calls || op >= opCall && op <= opTailCalls; op == opLoop {
			at := len(body) - len(r.rest)
			out, copied = append(append(out, body[copied:at]...), check...), at
		}
	}
	if out = append(out, body[copied:]...); !calls {
		out = append(out[:start], out[start+len(check):]...)
	}
	return out
}
