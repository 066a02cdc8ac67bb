package object

import (
	"bytes"
	"compress/flate"
	"encoding/ascii85"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"golang.org/x/image/tiff/lzw"

	stdlzw "compress/lzw"
)

// These bound decoding, against a small file that unpacks without end.
const (
	maxStream    = 64 << 20
	minAllowance = 128 << 20 // for all the streams of a file, and
	maxRatio     = 50        // so many times its size besides
)

var errUnknownFilter = errors.New("unknown filter")

// Data returns as much of a stream as can be decoded.
func (v Value) Data() []byte {
	if v.Kind != Stream {
		return nil
	}
	f, data := v.inside.file, v.inside.raw
	if f.crypt != nil && !v.Get("Type").Is("XRef") {
		data = f.crypt.decrypt(f.crypt.forStreams, v.inside.owner, data)
	}
	step := 0
	for filter := range v.Get("Filter").Each() {
		parameters := v.Get("DecodeParms")
		if parameters.Kind == Array {
			parameters = parameters.At(step)
		}
		step++
		limit := min(maxStream, f.allowance)
		decoded, err := decode(filter.Raw(), parameters, data, limit)
		f.Lossy = f.Lossy || err != nil && len(data) > 0 || len(decoded) >= limit
		f.allowance = max(f.allowance-len(decoded), 0)
		data = unpredict(decoded, parameters)
	}
	return data
}

func decode(filter string, parameters Value, data []byte, limit int) ([]byte, error) {
	var reader io.Reader
	switch filter {
	case "FlateDecode", "Fl": // without zlib's header and checksum, which writers get wrong
		reader = flate.NewReader(bytes.NewReader(data[min(2, len(data)):]))
	case "LZWDecode", "LZW":
		reader = lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8)
		if early := parameters.Get("EarlyChange"); early.Kind == Number && early.Int() == 0 {
			reader = stdlzw.NewReader(bytes.NewReader(data), stdlzw.MSB, 8)
		}
	case "BrotliDecode":
		reader = brotli.NewReader(bytes.NewReader(data))
	case "ASCII85Decode", "A85":
		data, _, _ = bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
		reader = ascii85.NewDecoder(bytes.NewReader(data))
	case "ASCIIHexDecode", "AHx":
		data, _, _ = bytes.Cut(data, []byte(">"))
		return fromHex(data), nil
	case "RunLengthDecode", "RL":
		return expandRuns(data, limit), nil
	case "Crypt":
		return data, nil
	default:
		return nil, errUnknownFilter
	}
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}

func expandRuns(data []byte, limit int) (out []byte) {
	for len(data) > 1 && data[0] != 128 && len(out) < limit {
		if count := int(data[0]); count < 128 {
			end := min(count+2, len(data))
			out, data = append(out, data[1:end]...), data[end:]
		} else {
			out, data = append(out, bytes.Repeat(data[1:2], 257-count)...), data[2:]
		}
	}
	return out
}

// unpredict undoes PNG's row filters, in place. TIFF's predictor is only used for images.
func unpredict(data []byte, parameters Value) []byte {
	if parameters.Get("Predictor").Int() < 10 {
		return data
	}
	bits := min(max(parameters.Get("Colors").Int(), 1), 32) * 8
	if stated := parameters.Get("BitsPerComponent").Int(); stated > 0 && stated <= 16 {
		bits = bits / 8 * stated
	}
	pixel, width := (bits+7)/8, min((max(parameters.Get("Columns").Int(), 1)*bits+7)/8, len(data))
	out, above := make([]byte, 0, len(data)), make([]byte, width)
	for ; len(data) > width; data = data[width+1:] {
		out = append(out, data[1:width+1]...)
		row := out[len(out)-width:]
		for i := range row {
			var left, corner byte
			if i >= pixel {
				left, corner = row[i-pixel], above[i-pixel]
			}
			row[i] += predict(data[0], left, above[i], corner)
		}
		above = row
	}
	return out
}

func predict(method, left, above, corner byte) byte {
	switch method {
	case 1:
		return left
	case 2:
		return above
	case 3:
		return left/2 + above/2 + left&above&1
	case 4:
		distance := func(to byte) int {
			difference := int(left) + int(above) - int(corner) - int(to)
			return max(difference, -difference)
		}
		if distance(left) <= distance(above) && distance(left) <= distance(corner) {
			return left
		} else if distance(above) <= distance(corner) {
			return above
		}
		return corner
	}
	return 0
}
