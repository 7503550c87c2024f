package audit

import (
	"context"
	"time"

	"pdp/internal/store"
)

// Expire removes the batches that hold only records from before a time. It
// takes them from the start of each chain, so that the rest still verifies.
func Expire(ctx context.Context, archive Archive, before time.Time) error {
	chains, err := archive.Chains(ctx)
	for i := 0; i < len(chains) && err == nil; i++ {
		for more := true; more && err == nil; {
			more, err = expireSome(ctx, archive, chains[i].Name, before.UnixMilli())
		}
	}
	return err
}

func expireSome(ctx context.Context, archive Archive, chain string, before int64) (more bool, _ error) {
	// The first is usually the last one removed, and the second shows whether there is work.
	batches, err := archive.ChainBatches(ctx, chain, 0, 2)
	if err != nil || len(old(batches, before)) == 0 {
		return false, err
	}
	if batches, err = archive.ChainBatches(ctx, chain, 0, chainPage); err != nil {
		return false, err
	}
	expired := old(batches, before)
	for i := range expired {
		// A damaged batch leaves its keys behind, which then lead nowhere.
		entries, _ := unpack(expired[i].Data)
		expired[i].Keys = keysOf(entries)
	}
	return len(expired) > 0, archive.RemoveBatches(ctx, expired)
}

// old returns the leading batches that have expired, unless they are all removed already.
func old(batches []store.Batch, before int64) []store.Batch {
	count := 0
	for count < len(batches) && (batches[count].LastAt() < before || count == 0 && batches[0].Data == nil) {
		count++
	}
	if count == 1 && batches[0].Data == nil {
		return nil
	}
	return batches[:count]
}
