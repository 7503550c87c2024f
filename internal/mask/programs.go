package mask

import "strings"

// A passwordOption is an option that holds a secret only for certain programs.
type passwordOption struct {
	// short is a letter, which keeps the struct small enough for registers.
	short byte
	long  string
	// attached means that only -pVALUE counts: a word after a blank is something else.
	attached bool
	// withUser means that the value is user:password.
	withUser bool
}

func (o passwordOption) exists() bool { return o.short != 0 || o.long != "" }

// shortLength returns how much of a word is the short option, or zero.
func (o passwordOption) shortLength(word string) int {
	rest := word[1:]
	if o.withUser { // curl's switches may come first, as in -sSu.
		rest = strings.TrimLeft(rest, "sSkLfviIgGnNjJOq46")
	}
	if o.short == 0 || at(rest, 0) != o.short {
		return 0
	}
	return len(word) - len(rest) + 1
}

func passwordOptionOf(previous, word string) passwordOption {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin", "7z":
		return passwordOption{short: 'p', attached: previous != "az"}
	case "sql", "postgres", "user":
		if previous == "az" || previous == "vm" {
			return passwordOption{short: 'p'}
		}
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh":
		return passwordOption{short: 'p'}
	case "sqlcmd", "bcp", "ipmitool", "mosquitto_pub", "mosquitto_sub", "unzip":
		return passwordOption{short: 'P'}
	case "redis-cli", "valkey-cli":
		return passwordOption{short: 'a'}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete":
		return passwordOption{short: 'w'}
	case "curl":
		return passwordOption{short: 'u', long: "--user", withUser: true}
	case "login":
		switch previous {
		case "az", "acr", "docker", "podman", "nerdctl", "buildah", "skopeo", "oras", "registry", "oc", "cf":
			return passwordOption{short: 'p'}
		}
	case "set":
		if previous == "secret" {
			return passwordOption{short: 'b', long: "--value"}
		}
	case "create-secret", "put-secret-value", "update-secret":
		return passwordOption{long: "--secret-string"}
	}
	return passwordOption{}
}

// isLauncher knows the words after which an argument may be a command.
func isLauncher(word string) bool {
	switch word {
	case "sudo", "doas", "su", "runuser", "pkexec", "env", "exec", "eval", "command", "builtin", "coproc",
		"time", "timeout", "nice", "ionice", "nohup", "setsid", "stdbuf", "taskset", "chrt", "flock", "watch",
		"xargs", "parallel", "chroot", "nsenter", "unshare", "setpriv", "strace", "ltrace", "systemd-run",
		"ssh", "sshpass", "busybox", "screen", "tmux", "--":
		return true
	}
	return false
}

// operandsOf returns how many hosts, files or numbers a launcher takes before the program.
func operandsOf(launcher string) (n int, known bool) {
	switch launcher {
	case "sudo", "doas", "env", "exec", "nohup", "time", "xargs", "nice", "ionice", "setsid", "stdbuf", "watch", "sshpass", "--":
		return 0, true
	case "timeout", "ssh", "flock", "chroot", "taskset", "chrt":
		return 1, true
	}
	return 0, false
}

// isClient knows programs that hand no password to a shell.
func isClient(program, first string) bool {
	switch program {
	case "psql", "pg_dump", "pg_restore", "az", "cd", "export", "jq", "head", "tail", "grep":
		return true
	}
	return passwordOptionOf("", program).exists() || first == "login" && passwordOptionOf(program, first).exists()
}

// takesScript knows the options of clients whose value is run.
func takesScript(option string) bool {
	if at(option, 0) == '-' && at(option, 1) != '-' {
		return strings.ContainsAny(option[len(option)-1:], "ecqQ")
	}
	return isOneOf(option, "--eval", "--execute", "--command", "--init-command", "--scripts")
}
