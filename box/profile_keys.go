package box

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/box/internal/toolchain"
	"h5i.dev/h5i/sandbox/egress"
)

func checkEgress(entry string) error {
	_, err := egress.Parse([]string{entry})
	return err
}

func checkGrant(path string) error {
	if !filepath.IsAbs(path) && !filepath.IsLocal(path) {
		return fmt.Errorf("%q leads out of the worktree; write a path of the host in full, or from ~/", path)
	}
	return nil
}

func checkHomePath(path string) error {
	if !filepath.IsLocal(strings.TrimPrefix(path, "~/")) {
		return fmt.Errorf("%q is not in the home directory; write a path such as .config/tool", path)
	}
	return nil
}

func checkSecretName(name string) error {
	if strings.Trim(strings.ToUpper(name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		// The entry is not shown, in case it is the value.
		return errors.New("must hold names of letters, digits and _, such as PASS for $H5I_SECRET_PASS")
	}
	return nil
}

func checkCachePath(path string) error {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome || !filepath.IsLocal(rest) || filepath.Clean(rest) == "." {
		return fmt.Errorf("%q is not a directory in the home directory; write a path such as ~/.npm", path)
	}
	return nil
}

func checkIncluded(path string) error {
	parts := strings.Split(filepath.Clean(path), "/")
	if !filepath.IsLocal(path) || parts[0] == "." || slices.Contains(parts, ".git") || strings.ContainsAny(path, "\r\n") {
		return fmt.Errorf("%q is not a file or directory in the repository; write a path such as .env.test", path)
	}
	return nil
}

func checkTool(name string) error {
	if !slices.Contains(toolchain.Known(), name) {
		return fmt.Errorf("%q is not one of %s; grant any other program in fs.read", name, strings.Join(toolchain.Known(), ", "))
	}
	return nil
}

func isVariableName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789") == ""
}

// variables adds to the environment that was inherited.
type variables struct{ target *map[string]string }

func (v variables) decode(file *toml.MetaData, value toml.Primitive) error {
	found, err := entries(file, value)
	if err != nil {
		return err
	}
	if *v.target == nil {
		*v.target = map[string]string{}
	}
	fields := table{}
	for name := range found {
		fields[name] = setter(func(value any) error { return v.set(name, value) })
	}
	return fields.decodeEntries(file, found)
}

func (v variables) set(name string, value any) error {
	text, isText := value.(string)
	if number, isNumber := value.(int64); isNumber {
		text, isText = strconv.FormatInt(number, 10), true
	}
	switch {
	case !isVariableName(name):
		return errors.New("a variable's name has only letters, digits and _")
	case name == "HOME" || strings.HasPrefix(name, "H5I_BOX"):
		return errors.New("is set by h5i")
	case !isText || strings.Contains(text, "\x00"):
		return errors.New(`must be a string, such as "1"`)
	}
	(*v.target)[name] = text
	return nil
}

// services adds to those that were inherited, or replaces one whole.
type services struct{ target *map[string]Service }

func (s services) decode(file *toml.MetaData, value toml.Primitive) error {
	found, err := entries(file, value)
	if err != nil {
		return err
	}
	if *s.target == nil {
		*s.target = map[string]Service{}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		service := Service{Methods: []string{"GET", "HEAD"}}
		fields := table{
			"url": word(&service.URL), "secret": word(&service.Secret), "header": word(&service.Header), "user": word(&service.User),
			"methods": list(&service.Methods, checkMethod),
		}
		if err := fields.decode(file, found[name]); err != nil {
			return err
		}
		if err := setter(func(any) error { return service.check(name) }).decode(file, found[name]); err != nil {
			return err
		}
		service.URL = strings.TrimSuffix(service.URL, "/")
		(*s.target)[name] = service
	}
	return nil
}

func checkMethod(method string) error {
	if methods := []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}; !slices.Contains(methods, method) {
		return fmt.Errorf("must hold only %s", strings.Join(methods, ", "))
	}
	return nil
}

func (s Service) check(name string) error {
	address, err := url.Parse(s.URL)
	if err != nil || address.Host == "" || address.User != nil || strings.ContainsAny(s.URL, "?#") {
		return errors.New(`needs a url with no user or query, such as "https://packages.example.com/npm"`)
	}
	_, isLoopback := egress.Loopback(address.Hostname())
	switch {
	case !isVariableName(name) || name != strings.ToLower(name):
		return errors.New("a service's name has only small letters, digits and _")
	case address.Scheme != "https" && (address.Scheme != "http" || !isLoopback):
		return errors.New("needs an https url, since it is sent a credential")
	case s.Secret == "" || checkSecretName(s.Secret) != nil:
		return errors.New(`needs the name of a secret, such as secret = "NPM" for $H5I_SECRET_NPM`)
	case s.Header != "" && (s.User != "" || !httpguts.ValidHeaderFieldName(s.Header)):
		return errors.New("takes either a user, or the name of a header")
	}
	return nil
}
