package console_test

import (
	"net/url"
	"testing"
	"time"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

// session returns the visitor's cookie, as someone who copied it would send it.
func (v visitor) session() string {
	v.t.Helper()
	address, _ := url.Parse(v.url)
	for _, cookie := range v.client.Jar.Cookies(address) {
		if cookie.Name == "pdp_session" {
			return cookie.String()
		}
	}
	v.t.Fatal("there is no session")
	return ""
}

func TestSigningOutVoidsACopyOfTheCookie(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		first, second := pdptest.Start(t, db.Use), pdptest.Start(t, db.Use)
		first.Do("PUT "+global, `{"deny": ["Edit"]}`).Want(200)
		leaving, staying := signedIn(t, first), signedIn(t, first)
		replaced := leaving.session()
		leaving.want(200, "POST /console/sign-in", "token="+pdptest.AdminToken)
		copied := leaving.session()
		newVisitor(t, second).want(200, "GET /console/tools", "", "Cookie", copied)
		leaving.shows(200, "POST /console/sign-out", "", "Sign in with the token")
		first.Stop()

		restarted := pdptest.Start(t, db.Use, func(c *server.Config) { c.MaxStaleness = 24 * time.Hour })
		restarted.Clock.Advance(11 * time.Hour)
		for _, s := range []*pdptest.Server{second, restarted} {
			for _, cookie := range []string{copied, copied + "!", replaced} {
				newVisitor(t, s).want(401, "GET /console/tools", "", "Cookie", cookie)
				newVisitor(t, s).want(401, "POST /console/tools", "one=off+Bash", "Cookie", cookie)
			}
			newVisitor(t, s).want(200, "GET /console/tools", "", "Cookie", staying.session())
		}

		t.Log("people see nothing of it")
		second.Do("GET /api/v2/revisions?limit=1", "").Want(200, `"kind":"global"`).Without("threadHooks").
			Without("nextCursor")
		second.Do("GET /api/v2/revisions/2", "").Want(404)
		second.Do("GET /readyz", "").Want(200)

		t.Log("the record ends after the cookie")
		st := db.Store(t)
		for wait, want := range []int{3, 1} {
			err := st.DeleteExpired(t.Context(), time.Now().Add(time.Duration(12+2*wait)*time.Hour))
			if all, failure := st.Load(t.Context()); err != nil || failure != nil || len(all.Documents) != want {
				t.Errorf("%d documents, want %d: %v, %v", len(all.Documents), want, err, failure)
			}
		}
	})
}

func TestASignOutThatIsNotRecordedSaysSo(t *testing.T) {
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use)
	v := signedIn(t, s)
	copied := v.session()
	db.Exec(t, `ALTER TABLE documents ADD CONSTRAINT no_writes CHECK (false)`)
	v.shows(503, "POST /console/sign-out", "", "You are still signed in", `action="/console/sign-out"`)
	db.Exec(t, `ALTER TABLE documents DROP CONSTRAINT no_writes`)
	v.want(200, "POST /console/sign-out", "")
	newVisitor(t, s).want(401, "GET /console/tools", "", "Cookie", copied)
}
