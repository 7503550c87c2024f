package sandbox

import (
	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"
)

// harmlessCalls touch only the caller, its descriptors, or paths that Landlock
// judges. Whatever no rule names fails with ENOSYS, which also makes libraries
// fall back from clone3 and openat2, whose arguments a filter cannot see.
const harmlessCalls = `
	read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range splice tee
	close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64
	stat lstat fstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
	getdents getdents64 getcwd chdir fchdir umask
	creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
	brk munmap mremap mprotect madvise msync membarrier
	fork vfork execve execveat exit exit_group wait4 waitid
	arch_prctl set_tid_address set_robust_list rseq futex sched_yield sched_getaffinity getcpu restart_syscall
	rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack signalfd4 pause
	time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep times alarm getitimer setitimer
	timer_create timer_settime timer_gettime timer_getoverrun timer_delete
	timerfd_create timerfd_settime timerfd_gettime
	getpid getppid gettid getpgrp getpgid getsid getpriority getrlimit setrlimit getrusage
	getuid geteuid getresuid getgid getegid getresgid getgroups setuid setgid setresuid setresgid
	uname sysinfo getrandom
	sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg shutdown getsockname getpeername getsockopt`

// syscallRules returns the allow list. The first rule that matches decides.
func syscallRules(network bool, abi int) []rule {
	const newNamespaces = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET
	rules := []rule{
		allow(harmlessCalls),
		allow("open", openModes(1)...),
		allow("openat", openModes(2)...),
		allow("clone", all(lacks(0, newNamespaces|unix.CLONE_PARENT))),
		// Shared anonymous memory is outside RLIMIT_DATA.
		allow("mmap", all(lacks(3, unix.MAP_SHARED)), all(lacks(3, unix.MAP_ANONYMOUS))),
		allow("prlimit64", all(is(0, 0))),
		allow("prctl", oneOf(0, unix.PR_SET_NAME, unix.PR_GET_NAME, unix.PR_CAPBSET_READ)...),
		// Not F_SETOWN or F_SETLEASE, which signal or stall other processes.
		allow("fcntl",
			oneOf(1, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
				unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_GETLK, unix.F_OFD_SETLK, unix.F_OFD_SETLKW,
				unix.F_GETPIPE_SZ)...),
		allow("ioctl", oneOf(1, fionread, fionbio, fionclex, fioclex)...),
		// What touch does: set an open file's times to now.
		allow("utimensat", all(is(1, 0), is(2, 0))),
		// A stream pair is joined for good. A datagram pair could send to any path.
		allow("socketpair", all(is(0, unix.AF_UNIX), ofType(unix.SOCK_STREAM))),
	}
	if network {
		rules = append(rules, allow("socket", internetSockets()...),
			allow("connect bind listen accept accept4 setsockopt"))
	}

	signalling := seccomp.ActionAllow
	if abi < abiScopesSignals {
		signalling = askServer
	}
	const signBit = 1 << 31
	return append(rules,
		// One process at a time: timeout signals "its" group, which is the script's.
		rule{"kill tkill tgkill", signalling, []seccomp.ArgumentConditions{all(lacks(0, signBit), has(0, signBit-1))}},
		// Nothing leaves the group that is killed at the end. Job control is
		// told that it worked, and goes on.
		rule{calls: "setpgid", action: pretendSuccess},
		fail("ioctl", unix.ENOTTY),
		fail("getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr fallocate",
			unix.EOPNOTSUPP),
		// For a clearer message than ENOSYS.
		fail(`open openat truncate chmod fchmod fchmodat chown fchown lchown fchownat utimensat
			socket socketpair connect bind kill tkill tgkill
			setsid clone mmap prlimit64 setpriority fcntl`, unix.EPERM),
	)
}

// The same on amd64 and arm64.
const (
	fionread = 0x541b
	fionbio  = 0x5421
	fionclex = 0x5450
	fioclex  = 0x5451
)

// openModes leaves out two that Landlock misses: truncating a file opened for
// reading (before version 3), and access mode 3, which asks for no right.
func openModes(flags uint32) []seccomp.ArgumentConditions {
	return []seccomp.ArgumentConditions{
		all(lacks(flags, unix.O_WRONLY|unix.O_RDWR|unix.O_TRUNC)),
		all(has(flags, unix.O_WRONLY), lacks(flags, unix.O_RDWR)),
		all(has(flags, unix.O_RDWR), lacks(flags, unix.O_WRONLY)),
	}
}

// ofType matches a socket type that is a single bit, with or without flags.
func ofType(kind uint64) seccomp.Condition {
	return lacks(1, ^(kind | unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK))
}

func internetSockets() []seccomp.ArgumentConditions {
	var sockets []seccomp.ArgumentConditions
	for _, family := range []uint64{unix.AF_INET, unix.AF_INET6} {
		sockets = append(sockets,
			all(is(0, family), ofType(unix.SOCK_STREAM), is(2, 0)),
			all(is(0, family), ofType(unix.SOCK_STREAM), is(2, unix.IPPROTO_TCP)),
			all(is(0, family), ofType(unix.SOCK_DGRAM), is(2, 0)),
			all(is(0, family), ofType(unix.SOCK_DGRAM), is(2, unix.IPPROTO_UDP)),
		)
	}
	return sockets
}
