package rig

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const connections = 32

// A Load is what a run of requests has measured.
type Load struct {
	Elapsed time.Duration
	// Latencies are sorted.
	Latencies []time.Duration
}

// P99 is the latency that 99 in 100 requests stayed within.
func (l Load) P99() time.Duration { return l.Latencies[len(l.Latencies)*99/100] }

// Post spells out a request, so that the load spends no time on that.
// Each further header is a line without its end.
func Post(path, token, body string, headers ...string) []byte {
	var further []byte
	if token != "" {
		further = fmt.Appendf(further, "Authorization: Bearer %s\r\n", token)
	}
	for _, header := range headers {
		further = fmt.Appendf(further, "%s\r\n", header)
	}
	return fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: bench\r\n%sContent-Type: application/json\r\n"+
		"Content-Length: %d\r\n\r\n%s", path, further, len(body), body)
}

type connection struct {
	socket int
	due    time.Time
	reply  []byte
}

// Drive sends requests in turn for a time: as fast as they are answered if rate is 0, or else
// at that rate, timing each from when it was due, so that a stall counts against all it delays.
// It uses epoll in one thread, since net/http's client is slower than the servers.
func (p *Process) Drive(requests [][]byte, rate float64, duration time.Duration) (load Load, _ error) {
	poll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return load, err
	}
	defer unix.Close(poll)
	all := make([]*connection, connections)
	for i := range all {
		if all[i], err = dial(p.Address, poll, int32(i)); err != nil {
			return load, err
		}
		defer unix.Close(all[i].socket)
	}
	idle, events, began := slices.Clone(all), make([]unix.EpollEvent, connections), time.Now()
	for sent := 0; time.Since(began) < duration || len(idle) < connections; {
		for ; len(idle) > 0 && time.Since(began) < duration; sent++ {
			c := idle[0]
			if c.due = time.Now(); rate > 0 {
				c.due = began.Add(time.Duration(float64(sent) / rate * float64(time.Second)))
				if time.Until(c.due) > 0 {
					break
				}
			}
			if _, err := unix.Write(c.socket, requests[sent%len(requests)]); err != nil {
				return load, err
			}
			idle = idle[1:]
		}
		// At a fixed rate it cannot sleep, since epoll counts in milliseconds.
		patience := 0
		if rate == 0 {
			patience = 1000
		}
		ready, err := unix.EpollWait(poll, events, patience)
		if err != nil && !errors.Is(err, unix.EINTR) || time.Since(began) > duration+time.Minute {
			return load, errors.Join(errors.New("no reply"), err)
		}
		for _, event := range events[:max(ready, 0)] {
			c := all[event.Fd]
			if whole, err := c.read(); err != nil {
				return load, err
			} else if whole {
				load.Latencies, idle = append(load.Latencies, time.Since(c.due)), append(idle, c)
			}
		}
	}
	load.Elapsed = time.Since(began)
	slices.Sort(load.Latencies)
	return load, nil
}

func dial(address netip.AddrPort, poll int, id int32) (*connection, error) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &connection{socket: socket, reply: make([]byte, 0, 64<<10)}, errors.Join(
		unix.Connect(socket, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}),
		unix.SetsockoptInt(socket, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		unix.EpollCtl(poll, unix.EPOLL_CTL_ADD, socket, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: id}))
}

// read takes what has arrived. A refusal is an error, since it is cheaper than an answer.
func (c *connection) read() (whole bool, _ error) {
	n, err := unix.Read(c.socket, c.reply[len(c.reply):cap(c.reply)])
	if n <= 0 {
		return false, errors.Join(errors.New("the server closed a connection"), err)
	}
	c.reply = c.reply[:len(c.reply)+n]
	head, body, found := bytes.Cut(c.reply, []byte("\r\n\r\n"))
	_, length, _ := bytes.Cut(head, []byte("Content-Length: "))
	length, _, _ = bytes.Cut(length, []byte("\r"))
	size, err := strconv.Atoi(string(length))
	if !found || err == nil && len(body) < size {
		return false, nil
	}
	if err != nil || !bytes.HasPrefix(head, []byte("HTTP/1.1 200")) || bytes.Contains(body, []byte(`"unavailable"`)) {
		return false, fmt.Errorf("the reply is %q", c.reply)
	}
	c.reply = c.reply[:0]
	return true, nil
}
