package store

import (
	"encoding/binary"
	"iter"
	"slices"
)

// A shortKey is the first 32 bits of a key. Two keys may share one, which only makes a search read a batch in vain.
type shortKey [4]byte

func shortKeyOf(key int64) (k shortKey) {
	binary.BigEndian.PutUint32(k[:], uint32(key>>32)) //nolint:gosec // Any 32 bits will do.
	return k
}

// page is the page of its group on which a short key is listed.
func (k shortKey) page() int64 { return int64(k[0]) }

// A listing is short keys of one batch, one after another.
type listing struct {
	batch     int64
	shortKeys []byte
}

func listingOf(b Batch) listing {
	l := listing{batch: b.ID, shortKeys: make([]byte, 0, len(b.Keys)*len(shortKey{}))}
	for _, key := range b.Keys {
		k := shortKeyOf(key)
		l.shortKeys = append(l.shortKeys, k[:]...)
	}
	return l
}

func (l listing) all() iter.Seq[shortKey] {
	return func(yield func(shortKey) bool) {
		for rest := l.shortKeys; len(rest) >= len(shortKey{}); rest = rest[len(shortKey{}):] {
			if !yield(shortKey(rest)) {
				return
			}
		}
	}
}

func (l listing) has(wanted shortKey) bool {
	for k := range l.all() {
		if k == wanted {
			return true
		}
	}
	return false
}

// An indexPage has the listings of a group of batches, cut down to the short keys with one first byte.
// Each is stored as how far its batch's id is below the one before, its length, and its short keys.
type indexPage struct {
	number, lastBatch int64
	listings          []byte
}

// pagesOf spreads the listings of a group, which come newest first, over its pages.
func pagesOf(group []listing) []indexPage {
	pages := make([]indexPage, pagesInGroup)
	previous := slices.Repeat([]int64{group[0].batch}, pagesInGroup)
	shares := make([][]byte, pagesInGroup)
	for number := range pages {
		pages[number] = indexPage{number: int64(number), lastBatch: group[0].batch, listings: []byte{}}
	}
	for _, l := range group {
		for k := range l.all() {
			shares[k.page()] = append(shares[k.page()], k[:]...)
		}
		for number, share := range shares {
			if len(share) == 0 {
				continue
			}
			p := &pages[number]
			p.listings = binary.AppendVarint(p.listings, previous[number]-l.batch)
			p.listings = append(binary.AppendVarint(p.listings, int64(len(share))), share...)
			previous[number], shares[number] = l.batch, share[:0]
		}
	}
	return pages
}

// all stops where a page is damaged. Verification then reports the batches that it no longer lists.
func (p indexPage) all() iter.Seq[listing] {
	return func(yield func(listing) bool) {
		for batch, rest := p.lastBatch, p.listings; len(rest) > 0; {
			distance, n := binary.Varint(rest)
			if n <= 0 || distance < 0 || distance > batch {
				return
			}
			size, m := binary.Varint(rest[n:])
			if m <= 0 || size < 0 || size > int64(len(rest)-n-m) {
				return
			}
			batch, rest = batch-distance, rest[n+m:]
			if !yield(listing{batch, rest[:size]}) {
				return
			}
			rest = rest[size:]
		}
	}
}
