package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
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

// moment is a flag for a time with its zone.
type moment time.Time

func (m *moment) Set(text string) error {
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil || parsed.Unix() < 0 {
		return errors.New("give a time after 1970 with its zone, such as 2030-01-31T18:00:00Z")
	}
	*m = moment(parsed)
	return nil
}

func (m *moment) String() string {
	if time.Time(*m).IsZero() {
		return ""
	}
	return time.Time(*m).Format(time.RFC3339)
}

func (*moment) Type() string { return "time" }

// pairs is a flag that is given once for each KEY=VALUE. Unlike pflag's own, it leaves commas and quotes alone.
type pairs map[string]string

func (p pairs) Set(text string) error {
	key, value, found := strings.Cut(text, "=")
	if !found || key == "" {
		return errors.New("give KEY=VALUE, such as kubeContext=prod")
	}
	p[key] = value
	return nil
}

func (pairs) String() string { return "" }

func (pairs) Type() string { return "KEY=VALUE" }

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
