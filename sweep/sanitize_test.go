package sweep

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"sweep/sweep/schema"
)

// fill sets every string that can be reached from v, to a text made from its path in the JSON.
func fill(v reflect.Value, path string, text func(path string) string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text(path))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), path, text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), path, text)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				fill(v.Field(i), strings.TrimPrefix(path+"."+name, "."), text)
			}
		}
	}
}

func TestEveryStringIsMasked(t *testing.T) {
	secret := strings.Repeat("q", 30)
	var r schema.Report
	fill(reflect.ValueOf(&r).Elem(), "", func(string) string { return "ghp_" + secret })
	sanitizer{}.report(&r)
	if data, _ := json.MarshalIndent(r, "", " "); strings.Contains(string(data), secret) {
		t.Errorf("unmasked:\n%s", data)
	}
}

func TestShortenHome(t *testing.T) {
	const text = "/home/dev /home/dev/a /home/dev. /home/devon /home/dev.old /mnt/home/dev"
	if got, want := shortenHome(text, "/home/dev/"), "~ ~/a ~. /home/devon /home/dev.old /mnt/home/dev"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
