package mask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestSecretsThatOnlyTheirPlaceGivesAway(t *testing.T) {
	for _, place := range []string{
		"kubectl create secret generic a --from-literal=db=§", "kubectl -n a create secret generic b --from-literal db=§ --from-literal c=§",
		"gh secret set DB --body §", "gh secret set DB -b§", "echo § | gh secret set DB", "gh secret set DB <<< §",
		"echo § | docker login -u me --password-stdin", "printf %s § | sudo docker login --password-stdin host",
		"echo -n § | base64 -d | helm registry login host --password-stdin", "docker login --password-stdin <<< §",
		"echo § | gh auth login --with-token", "echo § | sudo -S reboot", "echo app:§ | chpasswd", "echo § | app --token-stdin",
		"echo § | ssh host docker login --password-stdin", "vault kv put secret/db a=§ b=§", "vault login §",
		"aws ssm put-parameter --name db --value §", "openssl rsa -passin pass:§", "ssh-keygen -N § -f a",
		"htpasswd -b f a §", "htpasswd -nbB a §", "redis-cli AUTH §", "npm config set //r/:_authToken §",
		"aws configure set aws_secret_access_key §", "openssl enc -k §", "pulumi config set --secret db §",
		`curl -H "Cookie: a=§; flag; b=§" host`,
		"curl -b sid=§ host", "curl --cookie sid=§ host", `curl -H "Cookie: sid=§; theme=§" host`,
		"curl https://hooks.slack.com/services/§", "curl https://discord.com/api/webhooks/12/§",
		"curl https://a.webhook.office.com/webhookb2/§", "curl https://api.telegram.org/bot12:§/sendMessage",
	} {
		for _, around := range []string{
			"¶", "cd a && ¶; ls", "ssh host '¶'", "sudo bash -c '¶'", "x=$(¶)", "sh <<'END'\n¶\nEND",
		} {
			script := strings.Replace(around, "¶", place, 1)
			expectText(t, strings.ReplaceAll(script, "§", "swordfish"), strings.ReplaceAll(script, "§", "***"))
		}
	}
}

func TestQuotedValuesAreHiddenPastADollarSign(t *testing.T) {
	for _, place := range []string{
		"app --password '§'", "app --password='§'", "DB_PASSWORD='§' app", "sudo app --token '§'", `app -d '{"password":"§"}'`,
		"helm install a --set 'password=§'", "password: '§'", `"password": "§"`, `bash -c "app --password '"'§'"'"`,
		"app 'postgres://app:§@db'", "echo '§' | docker login --password-stdin", "it doesn't parse: ) PASSWORD='§'",
	} {
		for _, password := range []string{"Ab$cd", "a$1$bc-d", "$2y$10$abc"} {
			expectText(t, strings.ReplaceAll(place, "§", password), strings.ReplaceAll(place, "§", "***"))
		}
	}
	expectText(t, `app --password "ab${X}cd$(id)ef"`, `app --password "***${X}***$(id)***"`)
	expectText(t, "docker login --password-stdin <<END\nswordfish\nEND",
		"docker login --password-stdin <<END\n***\nEND")
}

func TestWhatFeedsACommandStaysUnlessItIsASecret(t *testing.T) {
	for _, text := range []string{
		"htpasswd -c f ann", "echo 'token' => 'notes'", "kind: ConfigMap\ndata:\n  token-file: a",
		"cat key.txt | docker login --password-stdin", "echo $A | docker login --password-stdin", "echo reboot | sudo -S sh",
		"echo reboot | tee a.sh | docker login --password-stdin", "echo reboot | sh | docker login --password-stdin",
		"kubectl create configmap a --from-literal=mode=fast", "gh pr create --body text", "curl -b jar.txt host",
		"rm -- --token prod", `rm "token": prod`, "echo 'password:' ; rm a 'b'", "TOKEN=a; echo b > $TOKEN",
		strings.Repeat("ls\n", 1<<18) + "X=--password reboot; TOKEN=halt; $TOKEN",
	} {
		expectText(t, text, text)
	}
}

func TestSecretsInDocumentsAndFields(t *testing.T) {
	for _, place := range []string{
		"['password' => '§']", `$password = "§"`, `password := "§"`, `{"stringData":{"a":"§","b":"§"}}`,
		"kind: Secret\ndata:\n  a: §\n  b.c: §\ntype: Opaque",
	} {
		expectText(t, strings.ReplaceAll(place, "§", "swordfish"), strings.ReplaceAll(place, "§", "***"))
	}
	expectText(t, `mysql --password="pa$sw0rd"`, `mysql --password="***"`)
	for _, place := range []string{
		`{"url":"https://hooks.slack.com/services/§"}`, `{"args":["-p§"],"command":"mysql"}`, `{"cookies":{"sid":"§"}}`,
		`{"kind":"Secret","data":{"db":"§"}}`, `{"command":"gh","args":["secret","set","A","--body","§"]}`,
	} {
		got := masker.JSON(jsontext.Value(strings.ReplaceAll(place, "§", "T0/B0/swordfish")))
		if want := strings.ReplaceAll(place, "§", "***"); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretsAreFoundByTheirUse(t *testing.T) {
	const secret = "k3jd8Fh2lq0Zx7Vb5Nm1Pw9T"
	for script, hidden := range map[string]bool{
		"P=%s; echo $P | docker login -u a --password-stdin": true,
		"(echo %s) | docker login -u a --password-stdin":     true,
		`B=%s; gh secret set A --body "$B"`:                  true,
		"vault write secret/db value=%s":                     true,
		"curl https://chat.example/hooks/%s":                 true,
		"curl https://a.example/api/run?code=%[1]s%[1]s":     true,
		"P=%s; echo $P | docker login --password-stdin; $P":  false,
		"P=%s; echo $P": false,
	} {
		masked := masker.Text(fmt.Sprintf(script, secret))
		if strings.Contains(masked, secret) == hidden {
			t.Errorf("%s became %s", script, masked)
		}
	}
}
