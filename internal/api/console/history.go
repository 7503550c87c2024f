package console

import (
	"cmp"
	"errors"
	"fmt"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/service/admin"
)

type historyPage struct {
	admin.Page[admin.Revision]
	Kind, Name string
	// versions are those of the listed documents as the page was made, which a restore must still find.
	versions map[config.Key]string
}

// VersionOf returns the latest version of the document that a revision changed.
func (h historyPage) VersionOf(r admin.Revision) string {
	return h.versions[config.Key{Kind: r.Kind, Name: r.Name}]
}

func showHistory(v *visit) (_ page, err error) {
	d := historyPage{Kind: v.field("kind"), Name: v.name("name"), versions: map[config.Key]string{}}
	d.Page, err = v.Admin.Revisions(v.Context(), v.caller, config.Key{Kind: config.Kind(d.Kind), Name: d.Name},
		admin.Paging{Cursor: v.field("cursor"), Limit: 20})
	for _, r := range d.Value {
		key := config.Key{Kind: r.Kind, Name: r.Name}
		if d.versions[key] != "" || r.Kind == config.KindToken || !v.caller.Role.Includes(auth.Admin) {
			continue
		}
		// The first page starts with each document's latest change. Later pages do not.
		d.versions[key] = r.Version
		if v.field("cursor") != "" {
			stored, failure := v.Admin.Stored(v.Context(), v.caller, key)
			d.versions[key], err = stored.Version.String(), cmp.Or(err, failure)
		}
	}
	return page{template: "history", Title: "History", Section: "policy", Data: d}, err
}

func restore(v *visit) (page, error) {
	options := v.options()
	options.IfMatch = []string{v.field("version")}
	_, failure := v.Admin.Restore(v.Context(), v.caller, v.field("revision"), options)
	if failure == nil {
		next := link("/history", "kind", v.field("kind"), "name", v.name("name"))
		return page{redirect: next, Done: "Revision " + v.field("revision") + " is restored."}, nil
	}
	if errors.Is(failure, admin.ErrChanged) {
		failure = fmt.Errorf("%w. Nothing was restored, and the latest changes are below", failure)
	}
	p, _ := showHistory(v) // The first error is the one to show.
	return p, failure
}
