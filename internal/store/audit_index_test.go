package store

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// testKey spreads small numbers over all pages, with a short key of its own for each.
func testKey(n int) int64 { return int64(uint32(n)*2654435761) << 32 }

func search(t *testing.T, s *Store, f BatchFilter) (ids []int64) {
	t.Helper()
	for batch, err := range s.Batches(t.Context(), f) {
		must(t, err)
		ids = append(ids, batch.ID)
	}
	return ids
}

// randomBatch has key 0, one of the keys 1 to 10, and a few rarer ones.
func randomBatch(random *rand.Rand, id int64) Batch {
	keys := []int64{testKey(0), testKey(1 + random.IntN(10))}
	for range 8 {
		keys = append(keys, testKey(11+random.IntN(2000)))
	}
	slices.Sort(keys)
	return Batch{ID: id, FirstAt: id - random.Int64N(50), Data: []byte("data"), Keys: slices.Compact(keys)}
}

// appendBatches stores batches as a journal file of their own, which the first of them names.
func appendBatches(t *testing.T, s *Store, chain string, batches []Batch) error {
	for i := range batches {
		batches[i].SegmentEnd = int64(i + 1)
	}
	return s.AppendBatches(t.Context(), chain, fmt.Sprint("file", batches[0].ID), 0, batches)
}

// fillIndex stores batches in rows, in groups and waiting. One chain lags behind the other, so groups overlap.
func fillIndex(t *testing.T, s *Store, groups int) (stored []Batch) {
	random := rand.New(rand.NewPCG(1, 2))
	next := map[string]int64{"early": 1001, "late": 100}
	for round := range 4*groups + 2 {
		chain := []string{"early", "late"}[round%2]
		for _, count := range []int{2, batchesInGroup / 4} {
			var batches []Batch
			for range count {
				next[chain] += 2
				batches = append(batches, randomBatch(random, next[chain]))
				batches[len(batches)-1].Chain = chain
			}
			must(t, appendBatches(t, s, chain, batches))
			stored = append(stored, batches...)
		}
	}
	wants(t, groups*pagesInGroup)(value[int](t.Context(), s, `SELECT count(*) FROM audit_pages`))
	wants(t, batchesInGroup/2)(value[int](t.Context(), s, `SELECT count(*) FROM audit_waiting`))
	return stored
}

func scan(stored []Batch, f BatchFilter) (ids []int64) {
	for _, b := range stored {
		lacks := func(key int64) bool { return !slices.Contains(b.Keys, key) }
		if f.MinID <= b.ID && b.ID < f.BelowID && b.FirstAt <= f.MaxFirstAt && !slices.ContainsFunc(f.Keys, lacks) {
			ids = append(ids, b.ID)
		}
	}
	return newestFirst(ids)
}

func everywhere(keys ...int64) BatchFilter {
	return BatchFilter{BelowID: math.MaxInt64, MaxFirstAt: math.MaxInt64, Keys: keys}
}

func testIndexAgainstScan(t *testing.T, o opener) {
	s, random := o.migrated(t), rand.New(rand.NewPCG(3, 4))
	stored := fillIndex(t, s, 10)
	for range 10 {
		common, rare := testKey(1+random.IntN(10)), testKey(11+random.IntN(2000))
		for _, keys := range [][]int64{nil, {testKey(0)}, {common}, {rare}, {rare, common, testKey(0)}, {testKey(-1)}} {
			part := BatchFilter{MinID: random.Int64N(3000), Keys: keys}
			part.BelowID = part.MinID + random.Int64N(1000)
			part.MaxFirstAt = part.BelowID - 40
			for _, f := range []BatchFilter{everywhere(keys...), part} {
				if got, want := search(t, s, f), scan(stored, f); !slices.Equal(got, want) {
					t.Fatalf("%+v finds %v, and a scan %v", f, got, want)
				}
			}
		}
	}
}

func countUnfound(t *testing.T, s *Store, batches []Batch) (unfound int) {
	t.Helper()
	check := s.CheckIndex()
	for _, b := range batches {
		found, err := check.Finds(t.Context(), b.ID, b.Keys)
		if must(t, err); !found {
			unfound++
		}
	}
	return unfound
}

func testDamagedIndex(t *testing.T, o opener) {
	s := o.migrated(t)
	stored := fillIndex(t, s, 1)
	unfound := countUnfound(t, s, stored)
	if unfound != 0 {
		t.Fatalf("%d batches are not found in an untouched index", unfound)
	}
	for _, statement := range []string{
		`DELETE FROM audit_waiting WHERE batch = (SELECT min(batch) FROM audit_waiting)`,
		`UPDATE audit_waiting SET short_keys = substr(short_keys, 2)`,
		`DELETE FROM audit_pages WHERE page = 7`,
		`UPDATE audit_pages SET page = 7 WHERE page = 8`,
		`UPDATE audit_pages SET listings = substr(listings, 2) WHERE page = 9`,
		`UPDATE audit_pages SET first_batch = first_batch + 100`,
		`DELETE FROM audit_pages WHERE page = 0`,
	} {
		_, err := s.db.ExecContext(t.Context(), statement)
		must(t, err)
		before := unfound
		if unfound = countUnfound(t, s, stored); unfound <= before {
			t.Errorf("%s goes unnoticed", statement)
		}
		if len(search(t, s, everywhere(testKey(0)))) == 0 {
			t.Errorf("after %s, a search finds not even the undamaged batches", statement)
		}
	}
}

func testIndexRetention(t *testing.T, o opener) {
	s := o.migrated(t)
	kept := fillIndex(t, s, 3)
	for _, below := range []int64{1700, math.MaxInt64} {
		for _, chain := range []string{"early", "late"} {
			batches, err := s.ChainBatches(t.Context(), chain, 0, math.MaxInt32)
			must(t, err)
			batches = slices.DeleteFunc(batches, func(b Batch) bool { return b.ID >= below })
			for i, b := range batches {
				if at := slices.IndexFunc(kept, func(k Batch) bool { return k.ID == b.ID }); at >= 0 {
					batches[i].Keys = kept[at].Keys
					kept = slices.Delete(kept, at, at+1)
				}
			}
			must(t, s.RemoveBatches(t.Context(), batches))
			all := everywhere(testKey(0))
			if got, want := search(t, s, all), scan(kept, all); !slices.Equal(got, want) {
				t.Errorf("a search finds %v, and %v are kept", got, want)
			}
		}
	}
	for _, table := range []string{"audit_keys", "audit_waiting", "audit_pages"} {
		wants(t, 0)(value[int](t.Context(), s, `SELECT count(*) FROM `+table))
	}
}

func testIndexTogether(t *testing.T, o opener) {
	const replicas, rounds, atOnce = 3, 10, 32
	var writers sync.WaitGroup
	var stored [replicas][]Batch
	reader := o.migrated(t)
	for replica := range replicas {
		s, random := o.migrated(t), rand.New(rand.NewPCG(5, uint64(replica)))
		for i := range rounds * atOnce {
			stored[replica] = append(stored[replica], randomBatch(random, int64(100+i*replicas+replica)))
		}
		writers.Go(func() {
			for batches := range slices.Chunk(stored[replica], atOnce) {
				if err := appendBatches(t, s, fmt.Sprint("chain", replica), batches); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	all, f := slices.Concat(stored[:]...), everywhere(testKey(0))
	if got := search(t, reader, f); !slices.Equal(got, scan(all, f)) || countUnfound(t, reader, all) > 0 {
		t.Errorf("a search finds %d of %d batches, or the check misses some", len(got), len(all))
	}
}
