package mask_test

import (
	"strings"
	"testing"

	"pdp/internal/mask"
)

// random builds what looks like a generated key, so that none stands in the source.
func random(length int) string { return strings.Repeat("aB3xQ7", length)[:length] }

func pem(label string, lines ...string) string {
	edge := func(word string) string { return "-----" + word + " " + label + "PRIVATE" + " KEY-----" }
	return edge("BEGIN") + "\n" + strings.Join(lines, "\n") + "\n" + edge("END")
}

// passwordPlaces have § where a password goes.
var passwordPlaces = []string{
	"tool --password § --verbose", "tool --password=§", `tool --password "§"`, "tool --client-secret '§'",
	"tool --password \\\n  §", "sudo -u app tool --token §", "sudo tool -v --token §", "az vm create --admin-password §",
	"PGPASSWORD=§ psql", "export DB_PASS='§'", "MYSQL_PWD=§ mysql", "SSHPASS=§ sshpass -e ssh -p 22 host",
	`TOKEN=§; curl -H "Authorization: Bearer $TOKEN" host`, "java -Dspring.datasource.password=§ App",
	"mysql -u root -p§ shop", "mysql -e 'select 1; select 2' -p'§'", "sudo mysqldump -p§",
	"kubectl exec db -- mysql -p§", `ssh host "mysql -p§"`,
	"az login -u me -p §", "sudo docker login -u me -p § registry", "sshpass -p § ssh -p 22 host", "sshpass -p§ ssh host",
	"redis-cli -a § ping", "sqlcmd -U sa -P §", "az keyvault secret set --name db --value §",
	"curl -u me:§ host", "curl --user 'me@example.com:§' host", "curl --user=me:§ host", "curl -ume:§ host",
	"psql postgres://app:§@db:5432/shop", "redis://:§@cache",
	"ALTER USER app WITH PASSWORD '§';", `psql -c "alter role app password '§'"`, "CREATE USER a IDENTIFIED BY '§'",
	"CREATE LOGIN a WITH PASSWORD = '§'", "kubectl create secret generic db --from-literal=password=§",
	"helm install db --set auth.password=§,image=mine",
	"db:\n  password: §\n  user: app", "a=1\ndb:\n  apiKey: \"§\"", "- name: DB_PASSWORD\n  value: §", "password = §",
	`X=1 curl -d '{"user":"a","password":"§"}'`, `X=1 curl -d '{"password": "§"}'`, `curl -d "{\"password\": \"§\"}"`,
	`["tool", "--password", "§"]`, `['az','login','-p','§']`,
	`curl -H "Authorization: Bearer §" host`, `curl -H 'authorization: Basic §'`, `X=1 sudo curl -H "X-Api-Key: §" host`,
	"https://host/path?access_token=§&page=2", "Server=db;Uid=app;Pwd=§;Encrypt=true",
	"AccountName=a;AccountKey=§;EndpointSuffix=b", "SharedAccessKeyName=root;SharedAccessKey=§",
}

func TestPasswordsAreHidden(t *testing.T) {
	for _, place := range passwordPlaces {
		for _, password := range []string{"hunter2", "swordfish", "P@ss!w0rd%", "Pa$$w0rd", "пароль1", random(30) + "=="} {
			expectText(t, strings.ReplaceAll(place, "§", password), strings.ReplaceAll(place, "§", "***"))
		}
	}
}

func TestKeysAreHiddenByTheirForm(t *testing.T) {
	for _, prefix := range []string{"pdp_", "AKIA", "AIza", "ya29.", "ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "sk_live_"} {
		expectText(t, "use "+prefix+random(36)+" here", "use "+prefix+"*** here")
	}
	line := random(30) + "/" + random(32) + "+"
	for text, want := range map[string]string{
		"eyJ" + random(20) + "." + random(40) + "." + random(43):     "***",
		"got " + random(3) + "8Q~" + random(34):                      "got ***",
		"got " + random(76) + "+ASt" + random(6) + "==":              "got ***",
		"got " + random(52) + "JQQJ" + random(28):                    "got ***",
		"https://a/b?sv=1&sig=" + random(40) + "%3D&sp=r":            "https://a/b?sv=1&sig=***&sp=r",
		"https://" + random(40) + "@host/repo":                       "https://***@host/repo",
		"aws configure set aws_secret_access_key /" + line:           "aws configure set aws_secret_access_key ***",
		"send Bearer " + random(20):                                  "send Bearer ***",
		"tool --password 'a$b'":                                      "tool --password '***'",
		pem("RSA ", line, line, random(22)+"=="):                     pem("RSA ", "***", "***", "***"),
		pem("", "Proc-Type: 4,ENCRYPTED", "DEK-Info: A,B", "", line): pem("", "Proc-Type: 4,ENCRYPTED", "DEK-Info: A,B", "", "***"),
		pem("", line+`\n`+line):                                      pem("", `***\n***`),
	} {
		expectText(t, text, want)
	}
}

func TestWhatRunsStaysVisible(t *testing.T) {
	for text, want := range map[string]string{
		"TOKEN=a;reboot":                        "TOKEN=***;reboot",
		`sh -c 'x --password '"'"'a; reboot'`:   `sh -c 'x --password '"'"'***; reboot'`,
		"ssh host PASSWORD='a reboot'":          "ssh host PASSWORD='*** reboot'",
		`x --password "a$(reboot)"`:             `x --password "***$(reboot)"`,
		"sshpass -p a${IFS}reboot":              "sshpass -p ***${IFS}reboot",
		"x --token a>/etc/hosts":                "x --token ***>/etc/hosts",
		"sed s/password=a/reboot/e":             "sed s/password=***/reboot/e",
		"https://a:b@good.example@evil.example": "https://a:***@evil.example",
		pem("", random(48)+"/reboot"):           pem("", "***/reboot"),
	} {
		expectText(t, text, want)
	}
	for _, text := range []string{
		`x --password "$(rm -rf x)"`, "x --password `reboot`", "password=\nreboot", "x --password\nreboot", "PASSWORD= reboot",
		`PASSWORD="" reboot`, "X=--password reboot", `X=a\ --password reboot`, "X='a --password' reboot", "X='a 'password: reboot",
		"> --password reboot", "'--token',\n'reboot'", "sudo -p password: reboot", "env -u --token reboot", "flock token: reboot",
		"unknown-launcher -p password: reboot", "sudo -p 2>&1 --token reboot", "sudo -p $EMPTY --token reboot",
		"xargs -E sshpass -p reboot", "X=sshpass command -p reboot", "tool --no-password reboot",
		"TOKEN=reboot; $TOKEN", `TOKEN=reboot; A=$TOKEN; sh -c "$A"`, "TOKEN=reboot; echo $TOKEN | sh",
		"TOKEN=reboot; sudo -u root ${TOKEN}", "TOKEN=reboot; A=1 timeout 5 $TOKEN", "xargs -E /a/sshpass -p reboot",
		"alias token=reboot", "git -c alias.token=!reboot token", "$token = Stop-Computer", `password=os.system("reboot")`, "GIT_ASKPASS=reboot git pull",
		"TOKEN=/etc; rm -r $TOKEN", "https://evil.example:80/a@good.example", "https://evil.example:80#@good.example",
		pem("", "rm -rf /", "reboot"), pem("", "poweroff"), pem("", strings.Repeat("/", 53)+"sbin/reboot"),
		pem("", "echo "+random(64)+" | base64 -d | sh"),
	} {
		expectText(t, text, text)
	}
}

func TestNamesOfSecretsStay(t *testing.T) {
	for _, text := range []string{
		"", "kubectl get secret db", "kubectl delete secret/db", "tool --secret-name db", "tool --secret db", "max_tokens=100",
		"tool --token $TOKEN", `tool --password "${PASSWORD}"`, "tool --password-file creds", "tool --password --force",
		"docker login --password-stdin registry", "secretName: db", "automountServiceAccountToken: false", "token: {{ .Token }}",
		"mysql -p shop", "mysql -P3306", "mysql shop; mkdir -p a", "ssh -p 22 host", "docker run -p 80:80 nginx", "curl -u me host",
		"grep password 'notes.txt'", "cat /etc/passwd", "PWD=/tmp", "aws s3api get-object --key report.csv", "tool --next-token abc",
		"arn:aws:secretsmanager:eu:1:secret:db", "send a bearer token", "ssh://git@host:22/repo", "if token == other",
		"pdp_decision_duration_seconds", "sk-prod-cluster-eastus-2", "echo eyJ" + random(40) + " | base64 -d",
	} {
		expectText(t, text, text)
	}
}

func expectText(t *testing.T, text, want string) {
	t.Helper()
	if got := mask.Text(text); got != want {
		t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
	}
}

const ordinary = "kubectl get pods --namespace payments -l app=checkout -o wide --sort-by=.status.startTime | head -20"

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { mask.Text(ordinary) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// repetitive holds pieces that would be read again and again by a careless scanner.
var repetitive = []string{
	"token=", "key=", "key:", "token=a$b", "'token:", "x='token: a", "a://", "eyJ" + random(16) + ".", "bearer a.", "ya29.", "$a", "\\", `"`,
	"curl -u", "sudo -p token: ", "a=1 token.token:", "TOKEN=a;$TOKEN;", "+ASt", "PRIVATE KEY-----", "name: token\n", "abc8Q~", "sudo a,mysql,",
	"token=a/", "-token.", "-u/", "-a $b ",
}

// A scanner that is not linear would need hours for these.
func TestLongTextIsMaskedToItsEnd(t *testing.T) {
	for _, piece := range repetitive {
		text := "sudo -n curl " + strings.Repeat(piece, (1<<20)/len(piece)) + "\nPASSWORD=swordfish"
		if got := mask.Text(text); !strings.HasSuffix(got, "\nPASSWORD=***") {
			t.Errorf("after many %q the text ends in %q", piece, got[len(got)-20:])
		}
	}
}

func BenchmarkText(b *testing.B) {
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				mask.Text(text)
			}
		})
	}
	run("ordinary", ordinary)
	run("secret", ordinary+" --token hunter2")
	run("8MiB", strings.Repeat(ordinary+"\n", 8<<20/len(ordinary)))
	for _, piece := range repetitive {
		run("8MiB of "+piece, strings.Repeat(piece, 8<<20/len(piece)))
	}
}
