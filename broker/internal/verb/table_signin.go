package verb

// The flags that sign a session in. They are Private since package credential writes them, without what may be a secret.
var (
	ArgHTTPAuth = Arg{Name: "http-auth", Kind: Text, operator: true, Private: true, Placeholder: "USER:SECRET[@HOST]", Repeated: true,
		Help: "answer one origin's Basic or Digest challenge, with the password in $H5I_SECRET_<SECRET>"}
	ArgHeader = Arg{Name: "header", Kind: Text, operator: true, Private: true, Placeholder: "'NAME[@HOST]: VALUE'", Repeated: true,
		Help: "send a header to one origin, by default the one opened; the value may hold $H5I_SECRET_NAME"}
	ArgClientCert = Arg{Name: "client-cert", Kind: Text, operator: true, Private: true, Placeholder: "FILE[@HOST]", Repeated: true,
		Help: "show one origin the certificate in a PEM file, which also holds its key"}
)

// CredentialFlags are those that package credential reads.
func CredentialFlags() []Arg { return []Arg{ArgHTTPAuth, ArgHeader, ArgClientCert} }

// The arguments of identities.
var (
	ArgIdentity = Arg{Name: "identity", Kind: Text, operator: true, Placeholder: "NAME",
		Help: "start from the cookies and storage that are kept under this name, and keep them there"}
	ArgIdentityAction = Arg{Name: "action", Kind: Text, Placeholder: "ACTION", Positional: true, Required: true,
		Choices: []string{"list", "rm", "import", "export"}, Help: "list, rm NAME, import NAME FILE or export NAME FILE"}
	ArgIdentityName = Arg{Name: "name", Kind: Text, Placeholder: "NAME", Positional: true, Help: "as --identity takes it"}
	ArgIdentityFile = Arg{Name: "file", Kind: Path, Placeholder: "FILE", Positional: true,
		Help: "Playwright's storage state, or for import also a cookies.txt"}
)

func identityVerbs() []Verb {
	return inGroup("Manage sessions", nil, Verb{
		Name: "identity", Effect: Acts, Summary: "List, delete, import or export the logins that --identity keeps",
		Help: `An identity is cookies and storage under a name, which outlast sessions and gc.
import adds to one, and makes it if need be. Whoever has an exported file is logged in.`,
		Examples: []string{"h5i browser identity list"}, SuggestFor: []string{"identities", "cookies", "state"},
		Args: []Arg{ArgIdentityAction, ArgIdentityName, ArgIdentityFile}, operator: true,
	})
}
