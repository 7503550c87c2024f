package sandbox

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

const (
	// askServer holds a call until refereeSignals has judged it.
	askServer = seccomp.Action(unix.SECCOMP_RET_USER_NOTIF)
	// pretendSuccess skips a call and returns 0. It stands in for an errno of
	// 0, which the library would turn into EPERM, until compileFilter swaps it.
	pretendSuccess = seccomp.ActionErrno | unix.SECCOMP_RET_DATA
)

// A rule gives some system calls an outcome.
type rule struct {
	calls  string // separated by spaces; an architecture may lack some
	action seccomp.Action
	when   []seccomp.ArgumentConditions // any one must hold; none means always
}

func allow(calls string, when ...seccomp.ArgumentConditions) rule {
	return rule{calls, seccomp.ActionAllow, when}
}

func fail(calls string, errno unix.Errno) rule {
	return rule{calls: calls, action: seccomp.ActionErrno | seccomp.Action(errno&unix.SECCOMP_RET_DATA)}
}

func all(conditions ...seccomp.Condition) seccomp.ArgumentConditions { return conditions }

func is(argument uint32, value uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.Equal, Value: value}
}

// has holds if any of the bits is set, and lacks if none is.
func has(argument uint32, bits uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.BitsSet, Value: bits}
}

func lacks(argument uint32, bits uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.BitsNotSet, Value: bits}
}

func oneOf(argument uint32, values ...uint64) []seccomp.ArgumentConditions {
	alternatives := make([]seccomp.ArgumentConditions, len(values))
	for i, value := range values {
		alternatives[i] = all(is(argument, value))
	}
	return alternatives
}

// compileFilter returns a program that refuses every call that no rule names,
// and every call of another architecture.
//
// It chains small policies instead of assembling one. After a condition fails,
// go-seccomp-bpf 1.6 compares the next call's number with the argument that it
// last loaded, so in one policy a crafted argument matches a later rule.
func compileFilter(rules []rule) ([]unix.SockFilter, error) {
	native, err := arch.GetInfo("")
	if err != nil || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil, fmt.Errorf("scripts can be confined only on amd64 and arm64, and this is %s", runtime.GOARCH)
	}
	var program []bpf.Instruction
	for _, r := range rules {
		for _, group := range r.groups(native) {
			policy := seccomp.Policy{DefaultAction: seccomp.ActionKillProcess, Syscalls: []seccomp.SyscallGroup{group}}
			part, err := policy.Assemble()
			if err != nil {
				return nil, fmt.Errorf("assembling the seccomp filter: %w", err)
			}
			// Without its default, the last instruction, a part runs on into the next.
			program = append(program, part[:len(part)-1]...)
		}
	}
	program = append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)})

	filter := make([]unix.SockFilter, len(program))
	for i, instruction := range program {
		if instruction == (bpf.RetConstant{Val: uint32(pretendSuccess)}) {
			instruction = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO}
		}
		raw, err := instruction.Assemble()
		if err != nil {
			return nil, fmt.Errorf("assembling the seccomp filter: %w", err)
		}
		filter[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	return filter, nil
}

// groups splits a rule so that a call with conditions is alone in its group.
func (r rule) groups(native *arch.Info) []seccomp.SyscallGroup {
	names := slices.DeleteFunc(strings.Fields(r.calls), func(name string) bool {
		_, exists := native.SyscallNames[name]
		return !exists
	})
	if len(r.when) == 0 {
		return []seccomp.SyscallGroup{{Names: names, Action: r.action}}
	}
	groups := make([]seccomp.SyscallGroup, len(names))
	for i, name := range names {
		groups[i].Action = r.action
		for _, conditions := range r.when {
			call := seccomp.NameWithConditions{Name: name, Conditions: conditions}
			groups[i].NamesWithCondtions = append(groups[i].NamesWithCondtions, call)
		}
	}
	return groups
}

// loadFilter binds the calling thread. If the filter asks the server, the
// descriptor on which it asks is sent down the control socket.
func loadFilter(filter []unix.SockFilter, asksServer bool) error {
	var flags uintptr
	if asksServer {
		flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	}
	//nolint:gosec // the fixed rules make a few hundred instructions
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
		uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	if !asksServer {
		return nil
	}
	return unix.Sendmsg(controlDescriptor, []byte{0}, unix.UnixRights(int(listener)), nil, 0)
}
