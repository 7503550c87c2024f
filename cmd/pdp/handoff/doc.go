// Package handoff turns "pdp hook" into "pdp-lite hook" if that program stands beside this one.
//
// A runtime starts the hook for every tool call, and the server's libraries take longer to
// initialise than the hook takes to run. Go initialises a package as soon as its imports are
// ready, so this one runs before them for as long as it depends on nothing but os and syscall.
package handoff
