package mask_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

var jsonCases = map[string]string{
	`{"z": 1.50, "password" : "two words", "a": [null]}`:       `{"z": 1.50, "password" : "***", "a": [null]}`,
	`{"pass\u0077ord":"a","db":{"clientSecret":"b\\"}}`:        `{"pass\u0077ord":"***","db":{"clientSecret":"***"}}`,
	`{"password":1234,"port":1234}`:                            `{"password":"***","port":1234}`,
	`{"token":"a","token":"b"}`:                                `{"token":"***","token":"***"}`,
	`{"Authorization":"Bearer abc"}`:                           `{"Authorization":"Bearer ***"}`,
	`{"command":"cd a\nmysql -p\"abc\""}`:                      `{"command":"cd a\nmysql -p\"***\""}`,
	`[{"name":"DB_PASSWORD","value":"a"},{"value":"b"}]`:       `[{"name":"DB_PASSWORD","value":"***"},{"value":"b"}]`,
	`[["x","--password","a$b"],["mysql","-e","a; b","-pabc"]]`: `[["x","--password","***"],["mysql","-e","a; b","-p***"]]`,
	`["sudo","docker","login","-u","me","-p","abc"]`:           `["sudo","docker","login","-u","me","-p","***"]`,
	`["env","A=1","curl","-u","me:abc","-H","X-Api-Key: abc"]`: `["env","A=1","curl","-u","me:***","-H","X-Api-Key: ***"]`,
	`["env","A=1","x","--token","abc"]`:                        `["env","A=1","x","--token","***"]`,
	`{"token=a":1,"token=b":2}`:                                `{"token=***#1":1,"token=***#13":2}`,
	`{"password":"a; reboot","token":"a$(reboot)"}`:            `{"password":"***; reboot","token":"***$(reboot)"}`,
	`{"adminPassword":{"value":"a"},"size":{"value":"b"}}`:     `{"adminPassword":{"value":"***"},"size":{"value":"b"}}`,
	`{"passwords":["a","b"],"secrets":["db"]}`:                 `{"passwords":["***","***"],"secrets":["db"]}`,
	`{"headers":{"Authorization":["Bearer abc"]}}`:             `{"headers":{"Authorization":["Bearer ***"]}}`,
	`[{"key":"X-Api-Key","value":"a"}]`:                        `[{"key":"X-Api-Key","value":"***"}]`,
	`{"Name":"DB_PASSWORD","Value":"a"}`:                       `{"Name":"DB_PASSWORD","Value":"***"}`,
	`{"value":"a token=b","pwd":"c","name":"DB_PASSWORD"}`:     `{"value":"***","pwd":"***","name":"DB_PASSWORD"}`,
	`{"secretValue":"a","SecretString":"b","credentials":"c"}`: `{"secretValue":"***","SecretString":"***","credentials":"***"}`,
	`[{"password":"/a"},{"password":"p@ss&w0rd;1"}]`:           `[{"password":"***"},{"password":"***"}]`,
	`{"password":"a;reboot"}`:                                  `{"password":"***;reboot"}`,
	`{"name":"db-password","tags":{"value":"a"},"value":"b"}`:  `{"name":"db-password","tags":{"value":"a"},"value":"***"}`,
	`{"id":"https://a.vault.azure.net/secrets/b","value":"c"}`: `{"id":"https://a.vault.azure.net/secrets/b","value":"***"}`,
	`{"secrets":[{"name":"db","value":"a"}]}`:                  `{"secrets":[{"name":"db","value":"***"}]}`,
	`"TOKEN=a"`:       `"TOKEN=***"`,
	`{"password":"a"`: `"***"`,
	`{} password=a`:   `"***"`,
}

func TestJSON(t *testing.T) {
	for value, want := range jsonCases {
		if got := masker.JSON(jsontext.Value(value)); string(got) != want {
			t.Errorf("JSON(%s)\n got %s\nwant %s", value, got, want)
		}
	}
}

func TestJSONWithoutSecretsIsReturnedAsItIs(t *testing.T) {
	for _, text := range []string{
		`{"command": "` + ordinary + ` \u0026\n", "commands": [["ls", "-l"]]}`,
		`{"max_tokens":5,"secretName":"db","secret":{"name":"db"},"token":true,"password":"","key":"a/b.csv","pwd":"/srv/app"}`,
		`{"token":"$TOKEN","password":"$(reboot)"}`, `{"env":{"TOKEN":"reboot"},"command":"$TOKEN"}`,
		`["echo --password","reboot"]`, `["env","PASSWORD=","reboot"]`, `["sudo","-p","--password","reboot"]`, `[["x","--token"],["reboot"]]`,
	} {
		value := jsontext.Value(text)
		if got := masker.JSON(value); &got[0] != &value[0] || string(got) != text {
			t.Errorf("JSON(%s) = %s", text, got)
		}
	}
}

var ordinaryJSON = jsontext.Value(`{"command":"` + ordinary + `\n","commands":[["head","-20"]]}`)

// A parse would take dozens of allocations.
func TestOrdinaryJSONIsNotParsedAsShell(t *testing.T) {
	// The race detector empties pools at random, so the best run counts.
	runs := make([]float64, 50)
	for i := range runs {
		runs[i] = testing.AllocsPerRun(1, func() { masker.JSON(ordinaryJSON) })
	}
	if n := slices.Min(runs); n > 3 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzJSONKeepsItsStructure(f *testing.F) {
	for value := range jsonCases {
		f.Add(value)
	}
	for _, place := range passwordPlaces {
		quoted, _ := jsontext.AppendQuote(nil, strings.ReplaceAll(place, "§", "abc"))
		f.Add(`[` + string(quoted) + `,"a"]`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := jsontext.Value(text)
		masked := masker.JSON(value)
		if string(value) != text {
			t.Fatalf("the input became %s", value)
		}
		if value.IsValid() && (!masked.IsValid() || structure(masked) != structure(value)) {
			t.Fatalf("JSON(%s) = %s", value, masked)
		}
	})
}

func structure(value jsontext.Value) string {
	var kinds []byte
	for decoder := jsontext.NewDecoder(strings.NewReader(string(value))); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return strings.ReplaceAll(string(kinds), "0", `"`)
		}
		kinds = append(kinds, byte(token.Kind()))
	}
}

func BenchmarkLargeJSON(b *testing.B) {
	for name, item := range map[string]string{
		"zeros": `0`, "rows": `{"id":1,"name":"ann","key":"a/b"}`, "passwords": `{"id":1,"password":"swordfish"}`, "words": `"a"`,
		"script": `"` + strings.Repeat(ordinary+` --token a\n`, 70_000) + `"`, "commands": `{"a":"mysql -pa"}`,
	} {
		value := jsontext.Value(`[` + strings.Repeat(item+",", 8<<20/(len(item)+1)) + `"token=a"]`)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				masker.JSON(value)
			}
		})
	}
}

func BenchmarkJSON(b *testing.B) {
	b.SetBytes(int64(len(ordinaryJSON)))
	b.ReportAllocs()
	for b.Loop() {
		masker.JSON(ordinaryJSON)
	}
}
