package servers

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"

	"pdp/internal/wire"
)

// A file is a client's settings as a syntax tree, which keeps every byte of their text.
type file struct {
	tree     hujson.Value
	original []byte
	lists    []list
}

// A list has servers by their names. It is for all projects, unless it names one.
type list struct {
	*hujson.Object
	project string
}

var place = regexp.MustCompile(`line \d+, column \d+`)

func parse(content []byte) (*file, error) {
	text, err := wire.UTF8(content)
	if err != nil {
		return nil, err
	} else if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty")
	}
	// The line end closes a comment on the last line.
	tree, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err != nil {
		// The rest of the cause could quote a secret.
		return nil, fmt.Errorf("it is not valid JSON, at %s", place.FindString(err.Error()))
	}
	root, isObject := tree.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	strict := standard(tree)
	_, err = jsontext.NewDecoder(bytes.NewReader(strict), jsontext.AllowInvalidUTF8(true)).ReadValue()
	if twice, found := errors.AsType[*jsontext.SyntacticError](err); found {
		return nil, fmt.Errorf("it has a key twice, on line %d", 1+bytes.Count(strict[:twice.ByteOffset], []byte("\n")))
	}
	f := &file{tree: tree, original: content}
	err = errors.Join(f.add(root, "mcpServers", ""), f.add(root, "servers", ""), f.add(root, "mcp.servers", ""),
		f.add(objectAt(root, "mcp"), "servers", ""))
	for _, project := range objectAt(root, "projects").Members {
		settings, _ := project.Value.Value.(*hujson.Object)
		err = errors.Join(err, f.add(settings, "mcpServers", textOf(project.Name)))
	}
	return f, err
}

func (f *file) add(parent *hujson.Object, key, project string) error {
	if member := find(parent, key); member != nil && member.Value.Value.Kind() != 'n' {
		servers, isObject := member.Value.Value.(*hujson.Object)
		if !isObject {
			return fmt.Errorf("its %s must be an object that has each server under its name", key)
		}
		f.lists = append(f.lists, list{servers, project})
	}
	return nil
}

// content is the tree in the encoding that the file had.
func (f *file) content() ([]byte, error) {
	text := bytes.TrimSuffix(f.tree.Pack(), []byte("\n"))
	switch {
	case bytes.HasPrefix(f.original, []byte("\xef\xbb\xbf")):
		return slices.Concat(f.original[:3], text), nil
	case bytes.HasPrefix(f.original, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(f.original, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	}
	return text, nil
}
