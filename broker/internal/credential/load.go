package credential

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/sandbox/host/input"
)

const maxCertificateFile = 1 << 20

// Load reads the secrets with getenv, and the certificates from their files, and checks them.
func (l *List) Load(getenv func(string) string) (err error) {
	l.Secrets = map[string]string{}
	for _, login := range l.Logins {
		l.Secrets[login.Secret], err = secret.Value(login.Secret, getenv)
		switch {
		case errors.Is(err, secret.ErrUnset): // the name is not repeated, as it may be the password
			return fmt.Errorf("%w, which is not set for the user %.80q", errLoginForm, login.User)
		case err != nil:
			return fmt.Errorf("--http-auth: %w", err)
		}
	}
	for _, header := range l.Headers {
		for _, name := range secret.Names(header.Value) {
			if l.Secrets[name], err = secret.Value(name, getenv); err != nil {
				return fmt.Errorf("--header %s: %w", header.Name, err)
			}
		}
		if !httpguts.ValidHeaderFieldValue(secret.Expand(header.Value, l.Secrets)) {
			return fmt.Errorf("--header %s has a character that a header cannot hold, such as a line break", header.Name)
		}
	}
	for i := range l.Certificates {
		if err := l.Certificates[i].load(); err != nil {
			return fmt.Errorf("--client-cert %s: %w", l.Certificates[i].Path, err)
		}
	}
	return nil
}

func (c *Certificate) load() error {
	text, err := input.File(c.Path, maxCertificateFile)
	switch {
	case err != nil:
		return err
	case !strings.Contains(text, "-----BEGIN "):
		return errors.New("it is not PEM; convert a .p12 or .pfx file with: openssl pkcs12 -in FILE -noenc -out client.pem")
	case strings.Contains(text, "BEGIN ENCRYPTED PRIVATE KEY") || strings.Contains(text, "Proc-Type: 4,ENCRYPTED"):
		return errors.New("its key has a passphrase; make a copy without one, with: openssl pkey -in FILE")
	case !strings.Contains(text, "PRIVATE KEY-----") || !strings.Contains(text, "BEGIN CERTIFICATE-----"):
		return errors.New("it must hold both the certificate and its key; join them with: cat client.crt client.key > client.pem")
	}
	// Files that were joined may have lacked their last line end, or have had a BOM each.
	c.PEM = []byte(strings.ReplaceAll(strings.ReplaceAll(text, "\ufeff", ""), "-----BEGIN ", "\n-----BEGIN "))
	_, err = tls.X509KeyPair(c.PEM, c.PEM)
	return err
}
