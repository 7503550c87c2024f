package protocol

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/testing/need"
)

func TestTheCallsOfABatchAreAnsweredTogether(t *testing.T) {
	const in = `[{"jsonrpc":"2.0","id":1,"method":"a"}, {"jsonrpc":"2.0","method":"b"}, {"jsonrpc":"2.0","id":2,"method":"c"}]
[{"jsonrpc":"2.0","id":1,"method":"an id that waits"}]
[{"jsonrpc":"2.0","id":4,"method":"an id twice"}, {"jsonrpc":"2.0","id":4,"method":"d"}]
[{"jsonrpc":"2.0","id":5,"method":"beside no message"}, 1]
[]
{"jsonrpc":"2.0","id":6,"method":"with more behind it"} 1
{"jsonrpc":"2.0","id":3,"method":"e"}`
	var out strings.Builder
	mistakes, methods := 0, ""
	stream := NewStream(strings.NewReader(in), &out, func(error) { mistakes++ })
	var ids []jsonrpc.ID
	for message, err := stream.Read(t.Context()); err == nil; message, err = stream.Read(t.Context()) {
		methods, ids = methods+message.(*jsonrpc.Request).Method, append(ids, message.(*jsonrpc.Request).ID)
	}
	if methods != "abce" || mistakes != 5 {
		t.Fatalf("it read %q, with %d mistakes", methods, mistakes)
	}
	for _, at := range []int{0, 3, 2} {
		need.NoError(t, stream.Write(t.Context(), &jsonrpc.Response{ID: ids[at], Result: []byte("{}")}))
	}
	const want = `{"jsonrpc":"2.0","id":3,"result":{}}
[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":2,"result":{}}]
`
	if out.String() != want {
		t.Errorf("it wrote %s", &out)
	}
}

func TestMessagesAreEncodedAsTheSDKDoes(t *testing.T) {
	const content = "{\n \"a\": [1.10, 12345678901234567890, \"\\ud83d <\\u0041\xff\"],\r\n \"a\": null}"
	for _, text := range []string{
		`{"jsonrpc":"2.0","id":"a","method":"m","params":` + content + "}", `{"jsonrpc":"2.0","method":"m"}`,
		`{"jsonrpc":"2.0","id":0,"result":` + content + "}", `{"jsonrpc":"2.0","id":1,"result":null}`,
		`{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"m","data":` + content + "}}",
	} {
		message, err := jsonrpc.DecodeMessage([]byte(text))
		need.NoError(t, err)
		want, _ := jsonrpc.EncodeMessage(message)
		if got, err := EncodeMessage(message); string(got) != string(want) || err != nil {
			t.Errorf("got %s, want %s: %v", got, want, err)
		}
	}
}
