package admin

import (
	"encoding/base64"
	"slices"
	"strings"

	"pdp/internal/text/mistake"
)

// MaxPage is the most items on a page, and the number if none is asked for.
const MaxPage = 1000

// Paging selects a page. The zero value is the first.
type Paging struct {
	Cursor string
	Limit  int
}

// logPage is the number of items on a page of history or of the audit log if none is asked for.
const logPage = 100

var errCursor = mistake.List{{Place: "cursor", Message: "is not a nextCursor that this service gave"}}

func (p Paging) limit(standard int) int {
	if p.Limit <= 0 {
		return standard
	}
	return min(p.Limit, MaxPage)
}

// A Page is part of a collection.
type Page[T any] struct {
	Value []T `json:"value"`
	// NextCursor is empty on the last page.
	NextCursor string `json:"nextCursor,omitzero"`
}

// paginate orders items by key. A cursor holds the last key seen, so that
// changes between two pages neither repeat nor skip other items.
func paginate[T any](items []T, paging Paging, key func(T) string) (Page[T], error) {
	after, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
	if err != nil {
		return Page[T]{}, errCursor
	}
	items = slices.DeleteFunc(items, func(item T) bool { return key(item) <= string(after) })
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })

	limit := paging.limit(MaxPage)
	if len(items) <= limit {
		return Page[T]{Value: items}, nil
	}
	return Page[T]{Value: items[:limit], NextCursor: base64.RawURLEncoding.EncodeToString([]byte(key(items[limit-1])))}, nil
}
