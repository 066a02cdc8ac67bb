package secret

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"
)

func TestCodesAreThoseOfRFC6238(t *testing.T) {
	for _, c := range []struct {
		algorithm   string
		size        int
		early, late string
	}{{"SHA1", 20, "94287082", "65353130"}, {"SHA256", 32, "46119246", "77737706"}, {"SHA512", 64, "90693936", "47863826"}} {
		written := base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:c.size]))
		key, err := parseCodeKey("otpauth://totp/Shop:ann 100%?secret=" + written + "&digits=8&algorithm=" + c.algorithm)
		if err != nil || key.code(time.Unix(59, 0)) != c.early || key.code(time.Unix(20000000000, 0)) != c.late {
			t.Errorf("%s: %v", c.algorithm, err)
		}
	}
}

func TestAKeyIsReadAsPeoplePasteIt(t *testing.T) {
	for _, pasted := range []string{
		"GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ", " gezd gnbv gy3t qojq\u00a0gezd gnbv gy3t qojq ", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQA", "GEZD-GNBV-GY3T-QOJQ-GEZD-GNBV-GY3T-QOJQ====",
		"OTPAUTH://TOTP/x?issuer=y&amp;Secret=GEZDGNBVGY3TQOJQ%20GEZDGNBVGY3TQOJQ&period=30",
	} {
		if key, err := parseCodeKey(pasted); err != nil || key.code(time.Unix(1111111109, 0)) != "081804" {
			t.Errorf("%q: %v", pasted, err)
		}
	}
	for _, wrong := range []string{
		"hunter1", "G", "otpauth://hotp/x?secret=GEZDGNBV", "otpauth://totp/x", "otpauth://totp/x?secret=GEZDGNBV&period=0",
		"otpauth://totp/x?secret=GEZDGNBV&digits=99", "otpauth://totp/x?secret=GEZDGNBV&algorithm=MD5",
	} {
		if _, err := parseCodeKey(wrong); err == nil {
			t.Errorf("%q gives codes", wrong)
		}
	}
}
