package surroundings_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pdp/internal/agent/surroundings"
	"pdp/internal/testing/need"
)

type texts = map[string]string

// A home is a folder with files and the variables that go with it. In those, ~ stands for the folder.
type home struct {
	path string
	env  texts
}

func newHome(t testing.TB, files, env texts) home {
	h := home{path: t.TempDir()}
	h.env = texts{"HOME": h.path}
	for name, value := range env {
		h.env[name] = strings.ReplaceAll(value, "~", h.path)
	}
	for name, text := range files {
		path := filepath.Join(h.path, name)
		need.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		need.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return h
}

func (h home) read(t testing.TB, folder string) texts {
	lookup := func(name string) (string, bool) { return h.env[name], h.env[name] != "" }
	return surroundings.Read(t.Context(), lookup, filepath.Join(h.path, folder))
}

func (h home) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), need.Program(t, program), args...)
	command.Dir = h.path
	for name, value := range h.env {
		command.Env = append(command.Env, name+"="+value)
	}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v: %s", program, args, err, out)
	}
	return string(out)
}

func kubeconfig(current, context, namespace string) string {
	return fmt.Sprintf("current-context: %q\nclusters: [{name: c, cluster: {server: 'https://c.example'}}]\n"+
		"contexts:\n- name: %s\n  context: {cluster: c, namespace: %q}\n", current, context, namespace)
}

func asWindowsSaves(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func kube(context, namespace string) texts {
	return texts{"kubeContext": context, "kubeNamespace": namespace}
}

type example struct {
	name             string
	files, env, want texts
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := newHome(t, e.files, e.env).read(t, ""); !maps.Equal(got, e.want) {
			t.Errorf("%s: got %v, want %v", e.name, got, e.want)
		}
	}
}

func kubeconfigLists() []example {
	prod, list := kubeconfig("prod", "prod", "shop"), texts{"KUBECONFIG": "~/gone::/dev/null:~/a:~/b"}
	return []example{
		{"the usual file", texts{".kube/config": asWindowsSaves(prod)}, nil, kube("prod", "shop")},
		{"JSON", texts{".kube/config": `{"current-context": "a", "clusters": [{"name": "c", "cluster": {"server": "https://c.example"}}],
			"contexts": [{"name": "a", "context": {"cluster": "c"}}]}`}, nil, kube("a", "default")},
		{"the first wins", texts{".kube/config": prod, "a": kubeconfig("dev", "dev", "x"), "b": prod}, list, kube("dev", "x")},
		{"the first that says", texts{"a": kubeconfig("", "dev", "x"), "b": prod}, list, kube("prod", "shop")},
		{"defined later", texts{"a": "current-context: prod", "b": kubeconfig("", "prod", "x")}, list, kube("prod", "x")},
		{"defined whole", texts{"a": kubeconfig("", "prod", ""), "b": prod}, list, kube("prod", "default")},
		{"certificates", texts{".kube/config": asWindowsSaves("users:\n- name: u\n  user:\n    client-key-data: LS0tLQ==\n" +
			"- {name: v, user: {client-key-data: LS0tLQ==}}\n" + prod)}, nil, kube("prod", "shop")},
		{"an empty file", texts{"a": "", "b": prod}, list, kube("prod", "shop")},
	}
}

func TestKubernetes(t *testing.T) {
	prod, list := texts{".kube/config": kubeconfig("prod", "prod", "")}, texts{"KUBECONFIG": "~/a:~/b"}
	check(t, append(kubeconfigLists(), []example{
		{"nothing is set up", nil, nil, nil},
		{"a list with no files", prod, list, nil},
		{"a broken file", texts{"a": "current-context: [", "b": kubeconfig("dev", "dev", "")}, list, kube("?", "?")},
		{"a folder", texts{"a/file": "", "b": kubeconfig("dev", "dev", "")}, list, kube("?", "?")},
		{"a relative path", prod, texts{"KUBECONFIG": ".kube/config"}, kube("?", "?")},
		{"no such context", texts{".kube/config": "current-context: a"}, nil, kube("a", "?")},
		{"too long", texts{".kube/config": "current-context: " + strings.Repeat("a", 1025)}, nil, kube("?", "?")},
		{"Helm disagrees", prod, texts{"HELM_KUBECONTEXT": "dev"}, kube("?", "?")},
		{"Helm agrees", prod, texts{"HELM_KUBECONTEXT": "prod", "HELM_NAMESPACE": "x"}, kube("prod", "?")},
		{"in a pod", prod, texts{"KUBERNETES_SERVICE_HOST": "c.example"}, kube("prod", "?")},
	}...))
}

func TestKubectlMergesInTheSameWay(t *testing.T) {
	if _, err := exec.LookPath("kubectl"); err != nil {
		t.Skip("kubectl is not installed")
	}
	for _, e := range kubeconfigLists() {
		got := newHome(t, e.files, e.env).run(t, "kubectl", "config", "view", "--minify", "-o",
			"jsonpath={.current-context}/{.contexts[0].context.namespace}")
		if want := e.want["kubeContext"] + "/" + strings.TrimPrefix(e.want["kubeNamespace"], "default"); got != want {
			t.Errorf("%s: kubectl says %s, not %s", e.name, got, want)
		}
	}
}

func TestAWS(t *testing.T) {
	is := func(profile string) texts { return texts{"awsProfile": profile} }
	check(t, []example{
		{"a file", texts{".aws/credentials": ""}, nil, is("default")},
		{"a file elsewhere", texts{"a": ""}, texts{"AWS_CONFIG_FILE": "~/a"}, is("default")},
		{"a variable", texts{".aws/config": ""}, texts{"AWS_PROFILE": "prod"}, is("prod")},
		{"the older variable", nil, texts{"AWS_DEFAULT_PROFILE": "prod"}, is("prod")},
		{"both", nil, texts{"AWS_PROFILE": "dev", "AWS_DEFAULT_PROFILE": "prod"}, is("?")},
		{"a key", nil, texts{"AWS_PROFILE": "dev", "AWS_ACCESS_KEY_ID": "k"}, is("?")},
		{"not UTF-8", nil, texts{"AWS_PROFILE": "\xff"}, is("?")},
	})
}

func TestAzure(t *testing.T) {
	const file = ".azure/azureProfile.json"
	const profile = `{"subscriptions": [{"id": "a1", "name": "dev", "isDefault": false},
		{"id": "b2", "name": "Prod EU", "isDefault": true}]}`
	is := func(name string) texts { return texts{"azureSubscription": name} }
	check(t, []example{
		{"as az saves it", texts{file: asWindowsSaves(profile)}, nil, is("Prod EU")},
		{"elsewhere", texts{file: "{}", "a/azureProfile.json": profile}, texts{"AZURE_CONFIG_DIR": "~/a"}, is("Prod EU")},
		{"signed out", texts{file: `{"subscriptions": []}`}, nil, nil},
		{"cut short", texts{file: profile[:90]}, nil, is("?")},
		{"being written", texts{file: ""}, nil, is("?")},
		{"two defaults", texts{file: strings.Replace(profile, "false", "true", 1)}, nil, is("?")},
		{"another default", texts{file: profile, ".azure/config": "[defaults]\nsubscription = dev"}, nil, is("?")},
		{"Terraform agrees", texts{file: profile}, texts{"ARM_SUBSCRIPTION_ID": "B2"}, is("Prod EU")},
		{"Terraform disagrees", texts{file: profile}, texts{"ARM_SUBSCRIPTION_ID": "a1"}, is("?")},
	})
}

func TestGcloud(t *testing.T) {
	const folder, named = ".config/gcloud/", ".config/gcloud/configurations/config_"
	files := texts{
		folder + "active_config": "work", named + "default": "[core]\nproject = home\n",
		named + "work":                    asWindowsSaves("[compute]\nproject = no\n[core]\n# a note\nProject: example.com:prod\n"),
		named + "broken":                  "[core\nproject = dev",
		"a/configurations/config_default": "[core]\nproject=other",
	}
	is := func(project string) texts { return texts{"gcloudProject": project} }
	check(t, []example{
		{"the active one", files, nil, is("example.com:prod")},
		{"a project", files, texts{"CLOUDSDK_CORE_PROJECT": "p", "CLOUDSDK_ACTIVE_CONFIG_NAME": "default"}, is("p")},
		{"a configuration", files, texts{"CLOUDSDK_ACTIVE_CONFIG_NAME": "default"}, is("home")},
		{"elsewhere", files, texts{"CLOUDSDK_CONFIG": "~/a"}, is("other")},
		{"no such file", files, texts{"CLOUDSDK_ACTIVE_CONFIG_NAME": "gone"}, nil},
		{"broken", files, texts{"CLOUDSDK_ACTIVE_CONFIG_NAME": "broken"}, is("?")},
		{"no name", files, texts{"CLOUDSDK_ACTIVE_CONFIG_NAME": "a/../config_work"}, is("?")},
	})
}

func TestGit(t *testing.T) {
	h := newHome(t, texts{
		"repo/src/deep/a": "", "edited/.git/HEAD": "ref: refs/heads/a\r\n", "empty/.git/HEAD": "",
		"reftable/.git/HEAD": "ref: refs/heads/.invalid\n", "lost/.git": "gitdir: ../gone\n",
		"repo/module/.git": "gitdir: ../../edited/.git\r\n", ".gitconfig": "[user]\nname = n\nemail = n@example.com\n",
	}, nil)
	for _, args := range []string{
		"init -b main repo", "-C repo commit --allow-empty -m a", "-C repo worktree add -b fix/a .trees/fix",
		"-C repo worktree add --detach ../detached", "-C repo worktree add -b r ../rebasing", "init --bare -b b repo/bare",
		"-C rebasing -c sequence.editor=echo\tbreak\t> rebase -i HEAD",
	} {
		h.run(t, "git", strings.Split(args, " ")...)
	}
	need.NoError(t, os.Symlink("../edited", filepath.Join(h.path, "repo/out")))
	need.NoError(t, os.Symlink("repo/src", filepath.Join(h.path, "in")))
	for folder, want := range (texts{
		"": "", "repo": "main", "repo/src/deep": "main", "repo/.trees/fix": "fix/a", "detached": "", "rebasing": "?",
		"repo/bare": "b", "repo/module": "a", "repo/out": "a", "in/deep": "main",
		"empty": "?", "reftable": "?", "lost": "?", "gone": "?",
	}) {
		if got := h.read(t, folder)["gitBranch"]; got != want {
			t.Errorf("in %q the branch is %q, not %q", folder, got, want)
		}
	}
	h.env["GIT_DIR"] = filepath.Join(h.path, "edited/.git")
	if got := h.read(t, "repo")["gitBranch"]; got != "a" {
		t.Errorf("with GIT_DIR the branch is %q", got)
	}
}

func TestWithNoHomeAndNoFolderAllIsUnknown(t *testing.T) {
	got := surroundings.Read(t.Context(), func(string) (string, bool) { return "", false }, "")
	if strings.Count(fmt.Sprint(got), ":?") != 6 {
		t.Errorf("got %v", got)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, clusters := range []int{0, 3, 30} {
		config, certificate := kubeconfig("a", "a", "")+"users:\n", strings.Repeat("LS0t", 450)
		for range clusters {
			config += "- name: u\n  user:\n    certificate-authority-data: " + certificate +
				"\n    client-certificate-data: " + certificate + "\n    client-key-data: " + certificate + "\n"
		}
		h := newHome(b, texts{
			".kube/config": config, ".git/HEAD": "ref: refs/heads/main\n", ".aws/config": "",
			".azure/azureProfile.json":                     `{"subscriptions": [{"id": "a", "name": "a", "isDefault": true}]}`,
			".config/gcloud/configurations/config_default": "[core]\nproject = a\n",
		}, nil)
		b.Run(fmt.Sprint(clusters, " clusters"), func(b *testing.B) {
			for b.Loop() {
				h.read(b, "")
			}
		})
	}
}

func TestAReaderSeesEachChangeOfAKubeconfig(t *testing.T) {
	h, reader := newHome(t, texts{"config": ""}, texts{"KUBECONFIG": "~/config"}), new(surroundings.Reader)
	lookup := func(name string) (string, bool) { return h.env[name], h.env[name] != "" }
	for _, step := range [][2]string{{"test", "test"}, {"test", "test"}, {"prod", "prod"}, {"[", "?"}, {"[", "?"}} {
		need.NoError(t, os.WriteFile(h.env["KUBECONFIG"], []byte("current-context: "+step[0]), 0o600))
		if got := reader.Read(t.Context(), lookup, h.path)["kubeContext"]; got != step[1] {
			t.Errorf("got %q, want %q", got, step[1])
		}
	}
}
