package box

import (
	"cmp"
	"os"
	"strings"

	"h5i.dev/h5i/box/internal/modelproxy"
	"h5i.dev/h5i/receipt"
)

func (s Service) variable() string { return "H5I_SECRET_" + s.Secret }

// hostCredentials are what a command's caller has for the proxy to hold. h5i's own commands get no model.
func (b *Box) hostCredentials(withModel bool) (keys map[string]string, upstream string) {
	var names []string
	if api, found := modelproxy.For(string(b.Policy.Agent)); found && withModel {
		names, upstream = api.Variables(), os.Getenv(api.URLVariable)
	}
	for _, service := range b.Policy.Services {
		names = append(names, service.variable())
	}
	keys = map[string]string{}
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			keys[name] = value
		}
	}
	return keys, upstream
}

// KeyVariables names the host's variables from which a box takes the agent's key.
func (a Agent) KeyVariables() []string {
	api, _ := modelproxy.For(string(a))
	return api.Variables()
}

func (k *keeper) credentialProxy() *modelproxy.Proxy {
	recorder := func(destination string) func(method, url, refusal string) error {
		return func(method, url, refusal string) error {
			return k.record(receipt.Request{Method: method, URL: url, Destination: destination, Decision: decision(refusal == ""), Reason: refusal})
		}
	}
	api, _ := modelproxy.For(string(k.box.Policy.Agent))
	services := map[string]*modelproxy.Service{}
	for name, s := range k.box.Policy.Services {
		services[name] = &modelproxy.Service{URL: s.URL, Variable: s.variable(), Header: s.Header, User: s.User, Methods: s.Methods}
	}
	return &modelproxy.Proxy{API: api, Record: recorder(modelDestination), RecordService: recorder(serviceDestination), Services: services}
}

// held are the credentials that the proxy holds for one command, as the ways to give each up.
type held []func()

func (h held) release() {
	for _, release := range h {
		release()
	}
}

// holdCredentials returns the variables by which a command finds the proxy and its stand-ins.
func (k *keeper) holdCredentials(question request) (env []string, holding held, err error) {
	if k.model == nil {
		return nil, nil, nil
	}
	api := k.model.API
	if api.URLVariable != "" {
		env = append(env, api.URLVariable+"="+api.BaseURL(k.modelAddress))
	}
	for _, credential := range api.Credentials {
		key := ""
		for _, name := range credential.Variables {
			key = cmp.Or(key, question.Keys[name])
		}
		if key == "" {
			continue
		}
		standIn, revoke, err := k.model.Grant(credential, key, cmp.Or(question.Upstream, api.DefaultURL))
		if err != nil {
			return nil, holding, err
		}
		holding = append(holding, revoke)
		for _, name := range credential.Variables {
			env = append(env, name+"="+standIn)
		}
	}
	for _, service := range k.model.Services {
		if key := question.Keys[service.Variable]; key != "" {
			holding = append(holding, service.Hold(key))
		}
	}
	return env, holding, nil
}
