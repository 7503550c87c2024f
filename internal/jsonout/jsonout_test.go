package jsonout_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"pdp/internal/audit"
	"pdp/internal/service/decide"
)

// fill sets about half of the fields, so one that is added to a struct but not to its encoder fails the test.
func fill(v reflect.Value, random *rand.Rand) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(random.Int64N(1<<32), random.Int64N(3)*500_000).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random)
		}
	case random.IntN(2) == 0:
	case v.Type() == reflect.TypeFor[jsontext.Value]():
		v.SetBytes([]byte([]string{"null", "{ \"b\" :\n[1.0, \"\\u0041<\xff\"], \"a\": {}}"}[random.IntN(2)]))
	case v.Kind() == reflect.String:
		v.SetString([]string{"text", "{", "\"\\\n\x00<é\u2028\xff"}[random.IntN(3)])
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(random.Int64N(99))
	case v.CanUint():
		v.SetUint(random.Uint64N(256))
	case v.CanFloat():
		v.SetFloat(random.Float64())
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), random.IntN(3), 2))
		}
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	}
}

func TestEncodersAgreeWithTheStructTags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		record := audit.Record{ID: uuid.Max}
		for _, value := range []interface{ AppendJSON([]byte) ([]byte, error) }{&record, new(decide.Response)} {
			fill(reflect.ValueOf(value).Elem(), random)
			got, err := value.AppendJSON([]byte("before"))
			want, wantErr := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
			if err != nil || wantErr != nil || string(got) != "before"+string(want) {
				t.Fatalf("%v, %v\ngot  %s\nwant %s", err, wantErr, got, want)
			}
		}
	}
	if _, err := (&audit.Record{Result: jsontext.Value("{")}).AppendJSON(nil); err == nil {
		t.Error("broken JSON was written")
	}
}
