package surroundings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"path/filepath"
	"runtime"

	"go.yaml.in/yaml/v3"
)

type kubeconfig struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name    string
		Context struct{ Namespace string }
	}
}

type parsedKubeconfig struct {
	kubeconfig
	// digest stands for the text, which holds keys.
	digest [sha256.Size]byte
}

func (r *Reader) kubeconfig(path string) (kubeconfig, error) {
	data, err := readFile(path)
	if err != nil {
		return kubeconfig{}, err
	}
	file := parsedKubeconfig{digest: sha256.Sum256(data)}
	if known, _ := r.kubeconfigs.Load(path); known != nil && known.(parsedKubeconfig).digest == file.digest {
		return known.(parsedKubeconfig).kubeconfig, nil
	}
	if err = yaml.Unmarshal(withoutCertificates(data), &file.kubeconfig); err == nil {
		r.kubeconfigs.Store(path, file)
	}
	return file.kubeconfig, err
}

// kubernetes merges the files as kubectl does: the first to name a current context wins,
// and so does the first to define a context, with all of its fields.
func (m machine) kubernetes(r *Reader) (context, namespace string) {
	var merged kubeconfig
	for _, path := range m.kubeconfigs() {
		if path == "" {
			continue
		}
		file, err := r.kubeconfig(path)
		if err != nil {
			return unknown, unknown
		}
		merged.Current = cmp.Or(merged.Current, file.Current)
		merged.Contexts = append(merged.Contexts, file.Contexts...)
	}
	context = unlessOverridden(merged.Current,
		m.variable("HELM_KUBECONTEXT"), m.variable("HELM_KUBEAPISERVER"), m.variable("KUBERNETES_MASTER"))
	if context == none || context == unknown {
		return context, context
	}
	fallback := "default"
	if m.variable("KUBERNETES_SERVICE_HOST") != "" {
		fallback = unknown // In a pod, kubectl may take the pod's own.
	}
	for _, defined := range merged.Contexts {
		if defined.Name == context {
			return context, unlessOverridden(cmp.Or(defined.Context.Namespace, fallback), m.variable("HELM_NAMESPACE"))
		}
	}
	return context, unknown
}

func (m machine) kubeconfigs() []string {
	if list := m.variable("KUBECONFIG"); list != "" {
		return filepath.SplitList(list)
	}
	if runtime.GOOS == "windows" {
		// There kubectl tries two other homes first.
		for _, home := range []string{m.variable("HOME"), m.variable("HOMEDRIVE") + m.variable("HOMEPATH")} {
			if path := filepath.Join(home, ".kube", "config"); home != "" && mayExist(path) {
				return []string{path}
			}
		}
	}
	return []string{filepath.Join(m.env.Home(), ".kube", "config")}
}

// withoutCertificates shortens the base64 values that make up most of a file, and most of the time to parse it.
func withoutCertificates(data []byte) (short []byte) {
	const base64, keyEnd = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=", "-data: "
	for line := range bytes.Lines(data) {
		key, value, found := bytes.Cut(line, []byte(keyEnd+"LS0t")) // PEM starts with dashes.
		if found && len(bytes.TrimSpace(bytes.TrimLeft(value, base64))) == 0 {
			short, line = append(short, key...), []byte(keyEnd+"x\n")
		}
		short = append(short, line...)
	}
	return short
}
