package console

import (
	"errors"

	"pdp/internal/config"
	"pdp/internal/service/admin"
)

type grantList struct {
	admin.Page[admin.Grant]
	MayTakeBack bool
}

func showGrants(v *visit) (page, error) {
	grants, err := v.Admin.Grants(v.Context(), v.caller, admin.Paging{Cursor: v.field("cursor"), Limit: listSize})
	if err != nil {
		return page{}, err
	}
	list := grantList{grants, admin.MayTakeBack(v.caller) == nil}
	return page{template: "grants", Title: "Grants", Section: "approvals", Data: list}, nil
}

func takeBack(v *visit) (page, error) {
	err := v.Admin.TakeBack(v.Context(), v.caller, v.name("thread"), v.field("id"), v.options())
	switch {
	case errors.Is(err, config.ErrNotFound):
		// It has run out, or this is the second half of a double tap.
		return page{redirect: link("/grants"), Done: "That grant is no longer in force."}, nil
	case err != nil:
		p, _ := showGrants(v) // The first error is the one to show.
		return p, err
	}
	return page{redirect: link("/grants"), Done: "The grant is taken back, so that call needs approval again."}, nil
}
