//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// verdictOf returns a function that runs the filter in an interpreter, for
// calls that are unsafe to try or that the machine may refuse anyway.
func verdictOf(rules []rule) func(architecture arch.AuditArch, call int, arguments ...uint64) uint32 {
	var program []bpf.Instruction
	for _, f := range must(compileFilter(rules)) {
		program = append(program, bpf.RawInstruction{Op: f.Code, Jt: f.Jt, Jf: f.Jf, K: f.K}.Disassemble())
	}
	machine := must(bpf.NewVM(program))
	return func(architecture arch.AuditArch, call int, arguments ...uint64) uint32 {
		// struct seccomp_data, in words that the interpreter reads as big-endian.
		words := [16]uint32{uint32(call), uint32(architecture)}
		for i, argument := range arguments {
			words[4+2*i], words[5+2*i] = uint32(argument), uint32(argument>>32)
		}
		return uint32(must(machine.Run(must(binary.Append(nil, binary.BigEndian, words)))))
	}
}

func refuses(verdict uint32) bool {
	return verdict&unix.SECCOMP_RET_ACTION_FULL == unix.SECCOMP_RET_ERRNO && verdict&unix.SECCOMP_RET_DATA != 0
}

func TestFilterRefuses(t *testing.T) {
	native := must(arch.GetInfo(""))
	verdict := verdictOf(syscallRules(true, abiScopesSignals))
	if got := verdict(native.ID, unix.SYS_READ); got != unix.SECCOMP_RET_ALLOW {
		t.Fatalf("read gives %#x", got)
	}
	for _, name := range strings.Fields(`ptrace process_vm_readv process_vm_writev process_madvise pidfd_open pidfd_getfd
		rt_sigqueueinfo rt_tgsigqueueinfo sched_setattr ioprio_set migrate_pages kcmp
		shmget shmat semget msgget mq_open add_key request_key keyctl io_uring_setup io_uring_enter io_setup
		unshare setns clone3 mount chroot openat2 open_by_handle_at fchmodat2 inotify_add_watch fanotify_init
		bpf perf_event_open userfaultfd seccomp personality syslog sync fallocate memfd_create`) {
		if number, known := native.SyscallNames[name]; !known || !refuses(verdict(native.ID, number)) {
			t.Errorf("%s is not refused", name)
		}
	}
	for name, got := range map[string]uint32{
		"a 32-bit x86 call":    verdict(arch.I386.ID, unix.SYS_READ),
		"a 32-bit Arm call":    verdict(arch.ARM.ID, unix.SYS_READ),
		"an x32 call":          verdict(native.ID, unix.SYS_READ|arch.X32.SeccompMask),
		"a future call":        verdict(native.ID, 999),
		"a user namespace":     verdict(native.ID, unix.SYS_CLONE, unix.CLONE_NEWUSER),
		"a child for a parent": verdict(native.ID, unix.SYS_CLONE, unix.CLONE_PARENT),
		"signalling everyone":  verdict(native.ID, unix.SYS_KILL, 1<<32-1),
		"signalling the group": verdict(native.ID, unix.SYS_KILL, 1<<32),
		"a raw socket":         verdict(native.ID, unix.SYS_SOCKET, unix.AF_INET, unix.SOCK_RAW),
		"an SCTP socket":       verdict(native.ID, unix.SYS_SOCKET, unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_SCTP),
		"typing at a terminal": verdict(native.ID, unix.SYS_IOCTL, 0, unix.TIOCSTI),
	} {
		if !refuses(got) {
			t.Errorf("%s gives %#x", name, got)
		}
	}
}

func TestArgumentIsNeverTakenForACallNumber(t *testing.T) {
	verdict := verdictOf([]rule{allow("socket", all(is(0, unix.AF_INET))), allow("getpid")})
	if got := verdict(must(arch.GetInfo("")).ID, unix.SYS_SOCKET, unix.SYS_GETPID); !refuses(got) {
		t.Errorf("got %#x", got)
	}
}

// A rule passes over a name that its architecture lacks, so a slip would be silent.
func TestRulesNameRealCalls(t *testing.T) {
	onlyAMD64 := strings.Fields(`open creat stat lstat newfstatat access readlink getdents mkdir rmdir unlink rename link symlink mknod
		chmod chown lchown dup2 pipe poll select epoll_create epoll_wait eventfd fork vfork arch_prctl pause time alarm getpgrp`)
	for _, r := range syscallRules(true, 1) {
		for _, name := range strings.Fields(r.calls) {
			_, onAMD64 := arch.X86_64.SyscallNames[name]
			_, onARM64 := arch.AARCH64.SyscallNames[name]
			if !onARM64 && (!onAMD64 || !slices.Contains(onlyAMD64, name)) {
				t.Errorf("arm64 has no %s", name)
			}
		}
	}
}
