package admin

import (
	"encoding/base64"
	"maps"
	"slices"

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

// paginate orders items by their keys. A cursor holds the last key seen, so that
// changes between two pages neither repeat nor skip other items.
func paginate[T any](items map[string]T, paging Paging) (page Page[T], _ error) {
	after, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
	if err != nil {
		return page, errCursor
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(items)), func(key string) bool { return key <= string(after) })
	if limit := paging.limit(MaxPage); len(keys) > limit {
		keys = keys[:limit]
		page.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(keys[limit-1]))
	}
	for _, key := range keys {
		page.Value = append(page.Value, items[key])
	}
	return page, nil
}
