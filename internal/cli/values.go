package cli

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"pdp/internal/text/duration"
)

// days is a flag for a length of time that may also be given as 30d.
type days time.Duration

func (d *days) Set(text string) error {
	parsed, err := duration.Parse(text)
	*d = days(parsed)
	return err
}

func (d *days) String() string {
	const day = 24 * time.Hour
	if length := time.Duration(*d); length == 0 || length%day != 0 {
		return length.String()
	}
	return strconv.Itoa(int(time.Duration(*d)/day)) + "d"
}

func (*days) Type() string { return "duration" }

// size is a flag for a number of bytes, such as 512MiB.
type size int64

func (s *size) Set(text string) error {
	parsed, err := humanize.ParseBytes(text)
	if err != nil || parsed > math.MaxInt64 {
		return errors.New("give a size such as 512MiB or 2GiB")
	}
	*s = size(parsed)
	return nil
}

func (s *size) String() string { return humanize.IBytes(uint64(max(*s, 0))) }

func (*size) Type() string { return "size" }
