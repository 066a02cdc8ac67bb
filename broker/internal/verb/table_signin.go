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
