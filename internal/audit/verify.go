package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pdp/internal/store"
)

// An Archive is the store, as verification and retention need it.
type Archive interface {
	Chains(ctx context.Context) ([]store.Chain, error)
	HeadlessChains(ctx context.Context) ([]store.Chain, error)
	ChainBatches(ctx context.Context, chain string, afterSeq int64, limit int) ([]store.Batch, error)
	CheckIndex() *store.IndexCheck
	RemoveBatches(ctx context.Context, batches []store.Batch) error
}

// chainPage is how many batches are read at once.
const chainPage = 64

// A Head is the end of a chain at some time, as the service's log shows it.
type Head struct {
	Chain string
	Seq   int64
	Hash  string
}

func headOf(chain store.Chain) Head {
	return Head{chain.Name, chain.Seq, hex.EncodeToString(chain.Hash)}
}

func (h Head) String() string { return fmt.Sprintf("%s:%d:%s", h.Chain, h.Seq, h.Hash) }

// ParseHead reads what String writes.
func ParseHead(text string) (Head, error) {
	if parts := strings.Split(strings.TrimSpace(text), ":"); len(parts) == 3 {
		if seq, err := strconv.ParseInt(parts[1], 10, 64); err == nil && len(parts[2]) == 2*sha256.Size {
			return Head{parts[0], seq, strings.ToLower(parts[2])}, nil
		}
	}
	return Head{}, fmt.Errorf("%.120q is not a head as the log shows it: chain:number:hash", text)
}

// A Report is the result of verification.
type Report struct {
	OK     bool          `json:"ok"`
	Chains []ChainReport `json:"chains"`
}

// A ChainReport is the result for one chain.
type ChainReport struct {
	Head    string `json:"head"`
	Batches int    `json:"batches"`
	Records int    `json:"records"`
	// RemovedThrough is the time of the newest record that retention has removed.
	RemovedThrough time.Time `json:"removedThrough,omitzero"`
	Faults         []string  `json:"faults,omitempty"`
}

// Verify checks every chain from its start to its head, and that each passes through
// the known heads. Retention may have removed only records from before keptSince.
func Verify(ctx context.Context, archive Archive, known []Head, keptSince time.Time) (Report, error) {
	chains, err := archive.Chains(ctx)
	if err != nil {
		return Report{}, err
	}
	headless, err := archive.HeadlessChains(ctx)
	if err != nil {
		return Report{}, err
	}
	chains = append(chains, headless...)
	for _, head := range known {
		if !slices.ContainsFunc(chains, func(c store.Chain) bool { return c.Name == head.Chain }) {
			chains = append(chains, store.Chain{Name: head.Chain})
		}
	}
	report := Report{OK: true}
	for _, chain := range chains {
		v := verifier{archive: archive, index: archive.CheckIndex(), chain: chain, known: known}
		if err := v.run(ctx); err != nil {
			return Report{}, err
		}
		// Replicas' clocks differ a little.
		if v.RemovedThrough.After(keptSince.Add(time.Minute)) {
			through := v.RemovedThrough.Format(time.RFC3339)
			v.report("records up to %s have been removed, which is too recent for retention", through)
		}
		report.OK = report.OK && len(v.Faults) == 0
		report.Chains = append(report.Chains, v.ChainReport)
	}
	return report, nil
}

type verifier struct {
	ChainReport
	archive Archive
	index   *store.IndexCheck
	chain   store.Chain
	known   []Head
	// seq and hash are those of the last batch seen.
	seq  int64
	hash []byte
}

func (v *verifier) report(format string, args ...any) {
	const maxFaults = 100
	if len(v.Faults) < maxFaults {
		v.Faults = append(v.Faults, fmt.Sprintf(format, args...))
	}
}

func (v *verifier) run(ctx context.Context) error {
	v.Head = headOf(v.chain).String()
	for more := true; more; {
		batches, err := v.archive.ChainBatches(ctx, v.chain.Name, v.seq, chainPage)
		if err != nil {
			return err
		}
		// Batches that a live replica adds meanwhile are left for the next time.
		more = len(batches) == chainPage && batches[chainPage-1].Seq < v.chain.Seq
		for _, batch := range batches {
			if err := v.check(ctx, batch); err != nil {
				return err
			}
		}
	}
	if v.seq < v.chain.Seq {
		v.report("batches %d to %d are missing", v.seq+1, v.chain.Seq)
	}
	for _, head := range v.known {
		if head.Chain == v.chain.Name && head.Seq > v.seq {
			v.report("the chain ends at batch %d, but is known to have reached %d", v.seq, head.Seq)
		}
	}
	return v.checkNothingPastHead(ctx)
}

// checkNothingPastHead tells batches added during the walk from a head that was set back or removed.
func (v *verifier) checkNothingPastHead(ctx context.Context) error {
	if v.seq <= v.chain.Seq {
		return nil
	}
	chains, err := v.archive.Chains(ctx)
	hasGrown := func(c store.Chain) bool { return c.Name == v.chain.Name && c.Seq >= v.seq }
	if err == nil && !slices.ContainsFunc(chains, hasGrown) {
		v.report("there are batches past the chain's head")
	}
	return err
}

func (v *verifier) check(ctx context.Context, batch store.Batch) error {
	removed := batch.Data == nil
	switch {
	case removed && (v.seq == 0 || v.overtaken(ctx, batch)):
		// Retention leaves the last batch that it removes as the chain's new start.
		v.RemovedThrough = time.UnixMilli(batch.LastAt()).UTC()
	case batch.Seq != v.seq+1:
		v.report("batches %d to %d are missing", v.seq+1, batch.Seq-1)
	case removed:
		v.report("batch %d has been emptied", batch.Seq)
	case !batch.StartsChain() && !bytes.Equal(batch.Previous, v.hash):
		v.report("batch %d does not follow from the one before it: one of them has been edited", batch.Seq)
	}
	v.seq, v.hash = batch.Seq, batch.Hash()
	if batch.Seq == v.chain.Seq && !bytes.Equal(v.hash, v.chain.Hash) {
		v.report("batch %d is not the one that the chain's head names", batch.Seq)
	}
	for _, head := range v.known {
		if head.Chain == v.chain.Name && head.Seq == batch.Seq && head.Hash != hex.EncodeToString(v.hash) {
			v.report("the chain up to batch %d has been rewritten since that head was logged", batch.Seq)
		}
	}
	if removed {
		return nil
	}
	return v.checkContent(ctx, batch)
}

func (v *verifier) checkContent(ctx context.Context, batch store.Batch) error {
	entries, err := unpack(batch.Data)
	if digest := sha256.Sum256(batch.Data); err != nil || !bytes.Equal(digest[:], batch.Digest) {
		v.report("batch %d has been edited", batch.Seq)
		return nil //nolint:nilerr // It is a finding, not a failure to look.
	}
	v.Batches++
	v.Records += len(entries)
	// Without its keys, a record would be there but never found.
	found, err := v.index.Finds(ctx, batch.ID, keysOf(entries))
	if err == nil && !found && !v.overtaken(ctx, batch) {
		v.report("batch %d is missing from the index", batch.Seq)
	}
	return err
}

// overtaken reports whether retention has removed the chain up to a batch during the walk.
func (v *verifier) overtaken(ctx context.Context, batch store.Batch) bool {
	first, err := v.archive.ChainBatches(ctx, v.chain.Name, 0, 1)
	return err == nil && len(first) == 1 && first[0].Data == nil && first[0].Seq >= batch.Seq
}
