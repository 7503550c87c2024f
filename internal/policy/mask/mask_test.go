package mask_test

import (
	"strings"
	"testing"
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
	"https://a/b?sv=2022&sig=§", "https://a/b?sig=§&sp=r", "https://a/b?sv=1&amp;sig=§",
	"kubectl exec p -- app --debug --password §", `kubectl exec -it "$POD" -- /bin/app --debug --password §`,
	"timeout 5 app --verbose --password §", "sudo -u app tool -v --token §", "ssh -p 22 host app -v --token §",
	`DB_PASSWORD=§; sshpass -p "$DB_PASSWORD" ssh h`, "DB_PASSWORD=§; ssh $HOST mysql -p$DB_PASSWORD", "DB_PASSWORD=§; $HOME/bin/app $DB_PASSWORD",
	"az sql server create -n a -u me -p §", "az postgres flexible-server connect -p §", "az mysql flexible-server connect -p §", "az vm user update -p §",
	"curl -su admin:§ host", "curl -sSu admin:§ host", "curl -u $USER:§ host",
	"connect('Driver=x;Pwd={§};Uid=a')", "it's done: mysql -p§ shop", `os.system("mysql -p§")`,
	"launcher redis-cli -a §", "DB_PASSWORD_PROD=§", "PASSWORD1=§", "SECRET_KEY_BASE=§", "DB_PW=§", "TOKEN_BASE64=§", `curl -H "x-functions-key: §" host`,
	`X=1 curl -d '{"password" : "§"}'`, "<password>§</password>", "curl -d '<password>§</password>' host", "os.environ['DB_PASSWORD'] = '§'",
	"ConvertTo-SecureString '§' -AsPlainText", "$p = (ConvertTo-SecureString -String '§')", "$p=ConvertTo-SecureString '§'", "f(['password' => '§'])",
	"Authorization: Bearer §", "X=1 http host Authorization: Bearer §", `X=1 get(headers={"Authorization": "Bearer §"})`, "> Authorization: Bearer §",
	`{"name":"db-password","tags":{},"value":"§"}`, "{\n  \"name\": \"db-password\",\n  \"tags\": {\"a\": \"b=c\"},\n  \"value\": \"§\"\n}",
	`az deployment group create --parameters '{"adminPassword":{"value":"§"}}'`, "{user: a, password: §}", `printf 'a: b\npassword: §'`,
	"x <<< password=§", "<url>postgres://app:§@db</url>",
}

func TestPasswordsAreHidden(t *testing.T) {
	for _, place := range passwordPlaces {
		for _, password := range []string{
			"hunter2", "swordfish", "P@ss!w0rd%", "Pa$$w0rd", "пароль1", random(30) + "==",
		} {
			expectText(t, strings.ReplaceAll(place, "§", password), strings.ReplaceAll(place, "§", "***"))
		}
	}
}

func TestAwkwardPasswordsAreHidden(t *testing.T) {
	const password = "Zq7hunter2Xy"
	quoted := []string{"p@ss w0rd&x", "a; reboot", "Ab(" + password + ")", "$" + password, "a/b/c"}
	inURL := []string{password, "Ab#" + password, "Ab/" + password, "Ab?" + password}
	for place, passwords := range map[string][]string{
		"PGPASSWORD='§' psql -c 'select 1' | head": quoted, "export DB_PASSWORD='§'": quoted, "cd a && mysql -p'§' shop": quoted,
		"curl -u 'me:§' host": quoted, "docker login -u me --password '§'": quoted, "sshpass -p '§' ssh host": quoted,
		`az login -p "§"`: {"p@ss w0rd&x"}, "mysql --password='§'": quoted,
		"PGPASSWORD='§' app": {"$" + password, "Ab[" + password, "Ab/" + password}, "PGPASSWORD=§ app": {"Ab/" + password},
		"app postgres://app:§@db/x": inURL, "app postgres://$USER:§@db": inURL, "app postgres://${USER}:§@db": inURL,
		"psql 'postgres://app:§@db/x'": {"Ab$1" + password, "Ab$" + password},
		"DSN='app:§@tcp(db:3306)/x'":   inURL, "jdbc:oracle:thin:scott/§@db": inURL, "sqlplus scott/§@db": inURL,
		"https://a/?u=b%3Fsv%3D1%26sig%3D§%26sp%3Dr": {password, "abc%252Bdef"},
	} {
		for _, password := range passwords {
			expectText(t, strings.ReplaceAll(place, "§", password), strings.ReplaceAll(place, "§", "***"))
		}
	}
}

func TestKeysAreHiddenByTheirForm(t *testing.T) {
	for _, prefix := range []string{
		"pdp_", "AKIA", "AIza", "ya29.", "ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "sk_live_",
	} {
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
		"app x://a:b&c@db":                         "app x://a:***&***@db",
		"app x://a:b$1c@db":                        "app x://a:***$1***@db",
		"app x://a:b&reboot&c@db":                  "app x://a:***&reboot&***@db",
		"app --password 'a; reboot'":               "app --password '***; reboot'",
		"mysql -p'a; reboot'; eval $_":             "mysql -p'***; reboot'; eval $_",
		`mysql -p"a $(reboot)"`:                    `mysql -p"***$(reboot)"`,
		"mysql -e --token='a; drop table b'":       "mysql -e --token='***; drop table b'",
		"az vm x --scripts token='a; reboot'":      "az vm x --scripts token='***; reboot'",
		"sshpass -p a ssh h x --token 'a; reboot'": "sshpass -p *** ssh h x --token '***; reboot'",
		"mysql -Be --token='a; b'":                 "mysql -Be --token='***; b'",
		"TOKEN='a; reboot' sshpass -e sh x":        "TOKEN='***; reboot' sshpass -e sh x",
		"TOKEN=a;reboot":                           "TOKEN=***;reboot",
		`sh -c 'x --password '"'"'a; reboot'`:      `sh -c 'x --password '"'"'***; reboot'`,
		"ssh host PASSWORD='a reboot'":             "ssh host PASSWORD='*** reboot'",
		`x --password "a$(reboot)"`:                `x --password "***$(reboot)"`,
		"sshpass -p a${IFS}reboot":                 "sshpass -p ***${IFS}reboot",
		"x --token a>/etc/hosts":                   "x --token ***>/etc/hosts",
		"sed s/password=a/reboot/e":                "sed s/password=***/reboot/e",
		"https://a:b@good.example@evil.example":    "https://a:***@evil.example",
		pem("", random(48)+"/reboot"):              pem("", "***/reboot"),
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
		"kubectl delete ns x-token: prod", `kubectl delete ns "x-token:" prod`, `kubectl delete ns "a" x-token: prod`, "kubectl delete ns \\\n x-token: prod",
		"echo x > token=prod.db", "echo x >>a/token=prod.db", `echo x >| "a token=prod.db"`, "x < token=a", "x > a://b:c@d", "echo token => prod.db",
		"cat <password>prod.db</password> x", "timeout -s --token 5 reboot", "ssh host -l --token reboot", "sudo -n ssh host -l --token reboot",
		"TOKEN=reboot; $EMPTY $TOKEN", "TOKEN=evil; $TOKEN/app x", "TOKEN=evil; A=$TOKEN; $A/app x", "TOKEN=reboot; $HOME/bin/sudo $TOKEN",
		"RESTIC_PASSWORD_COMMAND=reboot", "x # --password \\\nreboot", "X='Authorization: 'Bearer reboot", "X=ConvertTo-SecureString 'reboot'", "https://evil.example:/a@good.example",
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
	if got := masker.Text(text); got != want {
		t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
	}
}

const ordinary = "kubectl get pods --namespace payments -l app=checkout -o wide --sort-by=.status.startTime | head -20"

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { masker.Text(ordinary) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// repetitive holds pieces that would be read again and again by a careless scanner.
var repetitive = []string{
	"token=", "key=", "key:", "token=a$b", "'token:", "x='token: a", "a://", "eyJ" + random(16) + ".", "bearer a.", "ya29.", "$a", "\\", `"`,
	"curl -u", "sudo -p token: ", "a=1 token.token:", "TOKEN=a;$TOKEN;", "+ASt", "PRIVATE KEY-----", "name: token\n", "abc8Q~", "sudo a,mysql,",
	"token=a/", "-token.", "-u/", "-a $b ",
	"a://b:", "sig%3D", "a@tcp(", "oracle:thin:a/", ">'a", "<token>", "sudo -a/sudo ", "token:{", "1:", "-p$a", "$A/b c;", "token='a[", "token='$a", "1-token: ", "token:",
	"machine a password ", "Cookie: a", "auth('", ":5432:", "net user ", "ENV token ", "key=token ",
}

// A scanner that is not linear would need hours for these.
func TestLongTextIsMaskedToItsEnd(t *testing.T) {
	for _, piece := range repetitive {
		text := "sudo -n curl " + strings.Repeat(piece, (1<<20)/len(piece)) + "\nPASSWORD=swordfish"
		if got := masker.Text(text); !strings.HasSuffix(got, "\nPASSWORD=***") {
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
				masker.Text(text)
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
