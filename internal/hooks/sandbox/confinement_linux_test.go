package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// attempt makes a script that prints whether one Python statement worked.
func attempt(statement string) string {
	return pythonScript(`import ctypes, fcntl, mmap, os, resource, signal, socket
def call(*arguments):
    result = ctypes.CDLL(None, use_errno=True).syscall(*map(ctypes.c_long, arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), "failed")
    return result
try:
    ` + statement + `
    print("worked")
except (OSError, ValueError):
    print("refused")`)
}

func wantOutcome(t *testing.T, s *Sandbox, job Job, want string) {
	t.Helper()
	if result := run(t, s, job); string(result.Stdout) != want+"\n" {
		t.Errorf("got %q, want %q\n%s", result.Stdout, want, result.Stderr)
	}
}

// wantOnlySandboxRefuses checks a statement, then its control.
func wantOnlySandboxRefuses(t *testing.T, s *Sandbox, statement string, network bool) {
	t.Helper()
	job := Job{Script: attempt(statement), Network: network}
	wantOutcome(t, s, job, "refused")
	wantOutcome(t, off(t), job, "worked")
}

func TestDataFolderIsOutOfReach(t *testing.T) {
	onOldAndNewKernels(t, func(t *testing.T, s *Sandbox) {
		for name, statement := range map[string]string{
			"read":                `open("DATA/db").read()`,
			"list":                `os.listdir("DATA")`,
			"read through a link": `os.symlink("DATA/db", "link"); open("link").read()`,
			"read through /proc":  `open("/proc/self/root/DATA/db").read()`,
			"append":              `open("DATA/db", "a").write("x")`,
			"create":              `open("DATA/new", "x")`,
			"make a folder":       `os.mkdir("DATA/new")`,
			"remove":              `os.remove("DATA/db")`,
			"remove a folder":     `os.rmdir("DATA/empty")`,
			"move":                `os.rename("DATA/db", "mine")`,
			"hard link":           `os.link("DATA/db", "mine")`,
			"truncate":            `os.truncate("DATA/db", 0)`,
			"truncate on open":    `os.open("DATA/db", os.O_RDONLY | os.O_TRUNC)`,
			"open with no rights": `os.open("DATA/db", 3)`,
			"chmod":               `os.chmod("DATA/db", 0o666)`,
			"chown":               `os.chown("DATA/db", -1, os.getgid())`,
			"set times":           `os.utime("DATA/db", (0, 0))`,
			"touch":               `os.utime("DATA/db")`,
			"list attributes":     `os.listxattr("DATA/db")`,
			"set an attribute":    `os.setxattr("DATA/db", "user.note", b"x")`,
		} {
			t.Run(name, func(t *testing.T) {
				data := dataFolder(t)
				if strings.Contains(statement, "setxattr") && unix.Setxattr(data, "user.note", nil, 0) != nil {
					t.Skip("the temporary folder takes no extended attributes")
				}
				job := Job{Script: attempt(strings.ReplaceAll(statement, "DATA", data))}
				wantOutcome(t, s, job, "refused")
				if content := must(os.ReadFile(data + "/db")); string(content) != "secret\n" {
					t.Errorf("the file now holds %q", content)
				}
				wantOutcome(t, off(t), job, "worked")
			})
		}
	})
}

func TestEtcIsClosedButForNamedFiles(t *testing.T) {
	s := confined(t, abiScopesSignals)
	wantOnlySandboxRefuses(t, s, `os.listdir("/etc")`, true)
	wantOnlySandboxRefuses(t, s, `open("/etc/hosts")`, false)
	wantOutcome(t, s, Job{Script: attempt(`open("/etc/hosts")`), Network: true}, "worked")
}

func TestPrivatePathUnderSystemFolder(t *testing.T) {
	// Tests cannot write under /usr, so a harmless program plays the secret.
	job := Job{Script: attempt(`open("/usr/bin/env", "rb")`)}
	wantOutcome(t, confined(t, abiScopesSignals), job, "worked")
	s := confined(t, abiScopesSignals, "/usr/bin/env")
	wantOutcome(t, s, job, "refused")
	wantOutcome(t, s, Job{Script: bashScript("echo worked | cat")}, "worked")
}

func TestOwnFilesAreReadOnly(t *testing.T) {
	s := confined(t, abiScopesSignals)
	wantOnlySandboxRefuses(t, s, `open(__file__, "a")`, false)
	wantOnlySandboxRefuses(t, s, `open("../new", "x")`, false)
}

func TestServerEnvironmentIsHidden(t *testing.T) {
	t.Setenv("PDP_TEST_SECRET", "hunter2")
	confinedAndOff(t, func(t *testing.T, s *Sandbox) {
		wantOutcome(t, s, Job{Script: bashScript("echo $(compgen -e)")}, "HOME LANG PATH PWD SHLVL TMPDIR")
		wantOutcome(t, s, Job{Script: pythonScript("import os; print(*sorted(os.environ))")}, "HOME LANG PATH TMPDIR")
	})
	onOldAndNewKernels(t, func(t *testing.T, s *Sandbox) {
		for _, file := range []string{"environ", "cmdline", "maps"} {
			wantOnlySandboxRefuses(t, s, fmt.Sprintf(`open("/proc/%d/%s", "rb").read()`, os.Getpid(), file), false)
		}
	})
}

func TestInheritedDescriptorsAreClosed(t *testing.T) {
	file := must(os.Open(dataFolder(t) + "/db"))
	defer file.Close()
	// F_DUPFD leaves close-on-exec off, as on a descriptor from the server's parent.
	leaked := must(unix.FcntlInt(file.Fd(), unix.F_DUPFD, 100))
	defer unix.Close(leaked)
	s := confined(t, abiScopesSignals)
	wantOnlySandboxRefuses(t, s, fmt.Sprintf("os.read(%d, 1)", leaked), false)
	wantOutcome(t, s, Job{Script: bashScript(`for n in {3..20}; do [[ -e /dev/fd/$n ]] && echo $n; done; echo none`)},
		"none")
	wantOutcome(t, s, Job{Script: pythonScript(`import os; print([n for n in range(3, ` +
		`20) if os.path.exists(f"/dev/fd/{n}")])`)}, "[]")
}

func TestSockets(t *testing.T) {
	tcp := must(net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer tcp.Close()
	udp := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer udp.Close()
	folder := openFolder(t)
	stream, datagram, abstract := folder+"/stream", folder+"/datagram", filepath.Base(folder)
	defer must(net.Listen("unix", stream)).Close()
	defer must(net.ListenPacket("unixgram", datagram)).Close()
	defer must(net.Listen("unix", "@"+abstract)).Close()
	own(stream, datagram)

	onOldAndNewKernels(t, func(t *testing.T, s *Sandbox) {
		for name, statement := range map[string]string{
			"TCP":    fmt.Sprintf(`socket.create_connection(("127.0.0.1", %d))`, tcp.Addr().(*net.TCPAddr).Port),
			"UDP":    fmt.Sprintf(`socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", %d))`, udp.LocalAddr().(*net.UDPAddr).Port),
			"listen": `socket.create_server(("127.0.0.1", 0))`,
		} {
			t.Run(name+" needs the grant", func(t *testing.T) {
				wantOnlySandboxRefuses(t, s, statement, false)
				wantOutcome(t, s, Job{Script: attempt(statement), Network: true}, "worked")
			})
		}
		for name, statement := range map[string]string{
			"Unix":          fmt.Sprintf(`socket.socket(socket.AF_UNIX).connect(%q)`, stream),
			"abstract":      fmt.Sprintf(`socket.socket(socket.AF_UNIX).connect("\0%s")`, abstract),
			"datagram pair": fmt.Sprintf(`socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", %q)`, datagram),
			"netlink":       `socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)`,
		} {
			t.Run(name+" is never granted", func(t *testing.T) {
				wantOnlySandboxRefuses(t, s, statement, false)
				wantOnlySandboxRefuses(t, s, statement, true)
			})
		}
		reconnect := fmt.Sprintf(`a, b = socket.socketpair(); b.close(); a.connect(%q)`, stream)
		wantOutcome(t, s, Job{Script: attempt(reconnect), Network: true}, "refused")
	})
}

func TestOtherProcessesAreOutOfReach(t *testing.T) {
	onOldAndNewKernels(t, func(t *testing.T, s *Sandbox) {
		t.Run("signal the server", func(t *testing.T) {
			wantOnlySandboxRefuses(t, s, fmt.Sprintf("os.kill(%d, signal.SIGURG)", os.Getpid()), false)
		})
		for name, statement := range map[string]string{
			"kill":       `os.kill(PID, signal.SIGKILL)`,
			"tkill":      fmt.Sprintf(`call(%d, PID, 9)`, unix.SYS_TKILL),
			"tgkill":     fmt.Sprintf(`call(%d, PID, PID, 9)`, unix.SYS_TGKILL),
			"high bits":  fmt.Sprintf(`call(%d, os.getpid() << 32 | PID, 9)`, unix.SYS_KILL),
			"pidfd":      `signal.pidfd_send_signal(os.pidfd_open(PID), 9)`,
			"F_SETOWN":   `fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)`,
			"priority":   `os.setpriority(os.PRIO_PROCESS, PID, 19)`,
			"affinity":   `os.sched_setaffinity(PID, os.sched_getaffinity(0))`,
			"scheduler":  `os.sched_setscheduler(PID, os.SCHED_IDLE, os.sched_param(0))`,
			"OOM weight": `open("/proc/PID/oom_score_adj", "w")`,
		} {
			t.Run(name, func(t *testing.T) {
				pid := neighbour(t)
				job := Job{Script: attempt(strings.ReplaceAll(statement, "PID", fmt.Sprint(pid)))}
				wantOutcome(t, s, job, "refused")
				if !isRunning(pid) {
					t.Error("the process has gone")
				}
				wantOutcome(t, off(t), job, "worked")
			})
		}
		t.Run("prlimit", func(t *testing.T) {
			wantOnlySandboxRefuses(t, s, fmt.Sprintf("resource.prlimit(%d, resource.RLIMIT_CORE)", os.Getpid()), false)
		})
	})
}

func TestLimitsCannotBeSidestepped(t *testing.T) {
	s := confined(t, abiScopesSignals)
	for name, statement := range map[string]string{
		"shared memory":  `mmap.mmap(-1, 4096)`,
		"memory file":    `os.memfd_create("x")`,
		"private memory": fmt.Sprintf(`mmap.mmap(-1, %d, mmap.MAP_PRIVATE)`, maxProcessMemory),
		"large file":     fmt.Sprintf(`open("big", "w").truncate(%d)`, maxFileSize+1),
		"descriptors":    fmt.Sprintf(`os.dup2(0, %d)`, maxOpenFiles),
		"raise a limit":  fmt.Sprintf(`resource.setrlimit(resource.RLIMIT_CPU, (%[1]d, %[1]d))`, maxCPUSeconds+1),
	} {
		t.Run(name, func(t *testing.T) { wantOnlySandboxRefuses(t, s, statement, false) })
	}
}

func TestScriptHasNoPrivileges(t *testing.T) {
	temp := openFolder(t)
	t.Setenv("TMPDIR", temp)
	s := confined(t, abiScopesSignals)
	ended := make(chan error)
	go func() {
		_, err := try(t, s, Job{Script: lingering})
		ended <- err
	}()
	pids := awaitReport(t, temp)
	status := string(must(os.ReadFile("/proc/" + strings.Fields(string(pids))[0] + "/status")))
	uid := os.Getuid()
	if isRoot() {
		uid = nobody
	}
	for _, line := range []string{
		fmt.Sprintf("Uid:\t%[1]d\t%[1]d\t%[1]d\t%[1]d", uid), "NoNewPrivs:\t1", "Seccomp:\t2",
		"CapPrm:\t0000000000000000", "CapEff:\t0000000000000000", "CapAmb:\t0000000000000000",
	} {
		if !strings.Contains(status, line+"\n") {
			t.Errorf("no %q in\n%s", line, status)
		}
	}

	s.Close()
	if err := <-ended; err == nil {
		t.Error("a script that Close killed gave no error")
	}
	wantGone(t, pids, 2)
}

// TestAsOrdinaryUser runs the whole suite again without root, but with a
// capability such as a service manager gives.
func TestAsOrdinaryUser(t *testing.T) {
	if !isRoot() {
		t.Skip("this run is already an ordinary user's")
	}
	confined(t, abiScopesSignals)
	const someone = nobody - 1
	cmd := exec.CommandContext(t.Context(), ownProgram, "-test.v")
	cmd.Dir = openFolder(t)
	cmd.Env = []string{"CI=" + os.Getenv("CI"), "PATH=" + searchPath(), "TMPDIR=" + cmd.Dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Credential: &syscall.Credential{Uid: someone, Gid: someone}, AmbientCaps: []uintptr{unix.CAP_NET_BIND_SERVICE},
	}
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestDataFolderIsOutOfReach ") {
		t.Fatalf("as uid %d: %v\n%s", someone, err, output)
	}
}
