package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestAuditJudgesTheVectors runs package receipt's vectors through the built binary.
func TestAuditJudgesTheVectors(t *testing.T) {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(repository + "/receipt/testdata/vectors/*")
	if len(paths) == 0 {
		t.Fatal("there are no vectors")
	}
	home := t.TempDir()
	browser := func(args ...string) (output string, status int) {
		command := exec.Command(filepath.Join(binDir, "h5i"), append([]string{"browser"}, args...)...)
		command.Env = []string{"H5I_HOME=" + home}
		out, _ := command.CombinedOutput()
		return string(out), command.ProcessState.ExitCode()
	}
	// Only a session's record can say that there must be a seal, so such a vector replaces a closed session's receipt.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Hello") }))
	defer site.Close()
	if output, status := browser("open", site.URL, "--session", "ended"); status != 0 {
		t.Fatal(output)
	}
	described, _ := browser("status", "--session", "ended", "--json")
	browser("close", "--session", "ended")
	var ended struct{ Receipt string }
	if err := json.Unmarshal([]byte(described), &ended); err != nil || ended.Receipt == "" {
		t.Fatal(described, err)
	}

	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			header, content := readVector(t, path)
			file := filepath.Join(t.TempDir(), "receipt.jsonl")
			args := []string{"audit", "--verify", file}
			if header.Get("sealed") == "true" {
				file, args = ended.Receipt, []string{"audit", "--verify", "--session", "ended"}
			}
			for _, flag := range []string{"hash", "key"} {
				if value := header.Get(flag); value != "" {
					args = append(args, "--"+flag, value)
				}
			}
			if err := os.WriteFile(file, content, 0o600); err != nil {
				t.Fatal(err)
			}
			verdict, wantStatus := header.Get("verdict"), 0
			if strings.HasPrefix(verdict, "invalid") {
				verdict, wantStatus = verdict+":", 65
			}
			output, status := browser(args...)
			if status != wantStatus || !strings.Contains(output, verdict) || !strings.Contains(output, header.Get("problem")) {
				t.Errorf("exit %d: %s\nwant exit %d: %s %s", status, output, wantStatus, verdict, header.Get("problem"))
			}
		})
	}
}

func readVector(t *testing.T, path string) (mail.Header, []byte) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	vector, err := mail.ReadMessage(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	content, _ := io.ReadAll(vector.Body) // from memory
	padding, _ := strconv.Atoi(vector.Header.Get("padding"))
	return vector.Header, append(content, bytes.Repeat([]byte("x"), padding)...)
}
