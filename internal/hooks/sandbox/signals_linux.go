package sandbox

import (
	"errors"
	"math"
	"net"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Before version 6, Landlock lets a script signal any process of its uid, and
// a filter cannot tell the script's own children from the server. There the
// filter holds each signal, and the server lets it go or refuses it.

// heldCall is the kernel's struct seccomp_notif.
type heldCall struct {
	id        uint64
	_         [6]uint32 // pid, flags, call number, architecture, instruction pointer
	arguments [6]uint64
}

// ruling is the kernel's struct seccomp_notif_resp.
type ruling struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

func receiveListener(control *net.UnixConn) (*os.File, error) {
	buffer := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := control.ReadMsgUnix(make([]byte, 1), buffer)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(buffer[:size])
	if err != nil || len(messages) != 1 {
		return nil, errors.New("the helper sent no seccomp listener")
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	// Non-blocking, so that the runtime polls it and Close ends the wait.
	if err := unix.SetNonblock(descriptors[0], true); err != nil {
		return nil, errors.Join(err, unix.Close(descriptors[0]))
	}
	return os.NewFile(uintptr(descriptors[0]), "seccomp listener"), nil
}

// refereeSignals lets signals through to members of group only, until listener
// is closed. Without a referee the kernel refuses them all.
func refereeSignals(listener *os.File, group int) {
	defer listener.Close()
	raw, err := listener.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(fd uintptr) (done bool) {
		for callIsHeld(fd) {
			judgeSignal(fd, group)
		}
		return false
	})
}

// callIsHeld looks first because receiving blocks, whatever the descriptor's mode.
func callIsHeld(listener uintptr) bool {
	poll := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}} //nolint:gosec // a descriptor is a C int
	for {
		if _, err := unix.Poll(poll, 0); !errors.Is(err, unix.EINTR) {
			return poll[0].Revents&unix.POLLIN != 0
		}
	}
}

// judgeSignal ignores the kernel's errors, which mean that the caller has gone.
func judgeSignal(listener uintptr, group int) {
	var call heldCall
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call)))
	if errno != 0 {
		return
	}
	// The target is in a register, which the script cannot change meanwhile.
	answer := ruling{id: call.id, errno: -int32(unix.EPERM)}
	switch targetGroup, err := unix.Getpgid(int(call.arguments[0] & math.MaxInt32)); {
	case err != nil:
		answer.errno = -int32(unix.ESRCH)
	case targetGroup == group:
		answer = ruling{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
}
