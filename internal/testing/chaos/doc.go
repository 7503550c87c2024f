// Package chaos has only tests. They run three pdp processes on PostgreSQL under
// steady traffic, break things, and check every answer. See docs/reliability.md.
package chaos
