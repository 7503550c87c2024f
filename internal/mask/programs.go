package mask

// A passwordOption is an option that holds a secret only for certain programs.
type passwordOption struct {
	short, long string
	// attached means that only -pVALUE counts: a word after a blank is something else.
	attached bool
	// withUser means that the value is user:password.
	withUser bool
}

func (o passwordOption) exists() bool { return o.short != "" || o.long != "" }

func passwordOptionOf(previous, word string) passwordOption {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin", "7z":
		return passwordOption{short: "-p", attached: true}
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh":
		return passwordOption{short: "-p"}
	case "sqlcmd", "bcp", "ipmitool", "mosquitto_pub", "mosquitto_sub", "unzip":
		return passwordOption{short: "-P"}
	case "redis-cli", "valkey-cli":
		return passwordOption{short: "-a"}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete":
		return passwordOption{short: "-w"}
	case "curl":
		return passwordOption{short: "-u", long: "--user", withUser: true}
	case "login":
		switch previous {
		case "az", "acr", "docker", "podman", "nerdctl", "buildah", "skopeo", "oras", "registry", "oc", "cf":
			return passwordOption{short: "-p"}
		}
	case "set":
		if previous == "secret" {
			return passwordOption{short: "-b", long: "--value"}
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

// takesProgramFirst knows the launchers that have no host, file or number before the program.
func takesProgramFirst(launcher string) bool {
	switch launcher {
	case "sudo", "doas", "env", "exec", "nohup", "time", "xargs":
		return true
	}
	return false
}
