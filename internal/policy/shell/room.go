package shell

import "mvdan.cc/sh/v3/syntax"

// A Room is memory for one analysis after another, which spares an ordinary script
// nearly all allocation. What does not fit goes to the heap, as everything does in a zero Room.
type Room struct {
	parser     *syntax.Parser
	walker     walker
	script     Script
	commands   slab[Command]
	pointers   slab[*Command]
	expanders  slab[expander]
	words      slab[Word]
	args       slab[Arg]
	flags      slab[FlagUse]
	plainWords slab[plainWord]
	plainArgs  slab[*syntax.Word]
	plainCalls slab[plainCall]
}

// NewRoom has space for a few commands.
func NewRoom() *Room {
	const commands, words = 6, 48
	return &Room{
		commands: make(slab[Command], 0, commands), pointers: make(slab[*Command], 0, 2*commands), expanders: make(slab[expander], 0, commands),
		words: make(slab[Word], 0, 2*words), args: make(slab[Arg], 0, words), flags: make(slab[FlagUse], 0, words/2),
		plainWords: make(slab[plainWord], 0, words), plainArgs: make(slab[*syntax.Word], 0, words), plainCalls: make(slab[plainCall], 0, commands),
	}
}

// Clear ends the life of the script in the room. Strings taken from it stay valid.
func (r *Room) Clear() {
	r.walker, r.script = walker{}, Script{}
	r.commands.clear()
	r.pointers.clear()
	r.expanders.clear()
	r.words.clear()
	r.args.clear()
	r.flags.clear()
	r.plainWords.clear()
	r.plainArgs.clear()
	r.plainCalls.clear()
}

// A slab's length is the part that has been handed out.
type slab[T any] []T

// take returns an empty slice that has space for n items.
func (s *slab[T]) take(n int) []T {
	start := len(*s)
	if start+n > cap(*s) {
		return make([]T, 0, n)
	}
	*s = (*s)[:start+n]
	return (*s)[start : start : start+n]
}

func (s *slab[T]) one() *T { return &s.take(1)[:1][0] }

func (s *slab[T]) clear() {
	clear(*s)
	*s = (*s)[:0]
}
