# Checked against OpenSSH 9.2, curl 7.88, wget 1.21, rsync 3.2, psql 15, MariaDB 10.11, SQLite 3.40 and Redis 7.0.
programs:
  ssh:
    flags: [-B value, -b value, -c value, -D value writes, -E value risky, -e value, -F value risky, -I value risky,
      -i value, -J value, -L value writes, -l value, -m value, -O value writes, -o value, -p value, -Q value inert,
      -R value writes, -S value, -W value writes, -w value writes, "-4", "-6", -A, -a, -C, -f, -g, -K, -k, -M, -n, -q,
      -s, -T, -t, -v, -X, -x, -Y, -y, -N inert, -G inert, -V inert]
    hides: &sshHides {-o: "(?i)(?:Proxy|Local|Remote|KnownHosts)Command"}
    runs: {role: elsewhere, as: joined, skip: 1, interactive: true}
  scp: {data: true, flags: [-c value, -D value risky, -F value risky, -i value, -J value, -l value, -o value, -P value,
    -S value risky, -X value, -C, -p, -q, -r, -v], hides: *sshHides}
  rsync:
    flags: [-e --rsh value, --rsync-path value risky script, -a --archive, -r --recursive, -v --verbose, -z --compress,
      -n --dry-run, -u --update, -P, -f --filter value, --exclude value, --include value, --delete,
      --remove-source-files]
    runs: {role: both, as: flags}
  curl:
    urls: true
    data: true
    abbreviates: true
    flags: [--abstract-unix-socket value operand, --alt-svc value operand, -a --append, --aws-sigv4 value, --cacert value,
      --capath value, -E --cert value, --cert-type value, --ciphers value, --compressed, -K --config value risky,
      --connect-timeout value, --connect-to value operand, -C --continue-at value, -b --cookie value, -c --cookie-jar value,
      --create-file-mode value, --crlf, --crlfile value, --curves value, -d --data value content,
      --data-ascii value content, --data-binary value content, --data-raw value content, --data-urlencode value content,
      --delegation value, -q --disable, --dns-interface value, --dns-ipv4-addr value, --dns-ipv6-addr value,
      --dns-servers value operand, --doh-url value operand, -D --dump-header value, --egd-file value, --engine value,
      --etag-compare value, --etag-save value, --expect100-timeout value, -f --fail, --fail-with-body,
      -F --form value content, --form-string value, --ftp-account value, --ftp-alternative-to-user value,
      --ftp-method value, -P --ftp-port value, --ftp-ssl-ccc, --ftp-ssl-ccc-mode value, -G --get, -g --globoff,
      --happy-eyeballs-timeout-ms value, -I --head, -H --header value, --hostpubmd5 value, --hostpubsha256 value,
      --hsts value, -0 --http1.0, -i --include, -k --insecure, --interface value, -4 --ipv4, -6 --ipv6,
      --json value content, -j --junk-session-cookies, --keepalive-time value, --key value, --key-type value,
      --krb value, --libcurl value, --limit-rate value, -l --list-only, --local-port value, -L --location,
      --location-trusted, --login-options value, --mail-auth value, --mail-from value, --mail-rcpt value, -M --manual,
      --max-filesize value, --max-redirs value, -m --max-time value, -n --netrc, --netrc-file value, "-: --next",
      -N --no-buffer, --noproxy value, --oauth2-bearer value, -o --output value, --output-dir value, -Z --parallel,
      --parallel-max value, --pass value, --pinnedpubkey value, --preproxy value operand, "-# --progress-bar", --proto value,
      --proto-default value, --proto-redir value, -x --proxy value operand, --proxy-cacert value, --proxy-capath value,
      --proxy-cert value, --proxy-cert-type value, --proxy-ciphers value, --proxy-crlfile value, --proxy-header value,
      --proxy-key value, --proxy-key-type value, --proxy-pass value, --proxy-pinnedpubkey value,
      --proxy-service-name value, --proxy-tls13-ciphers value, --proxy-tlsauthtype value, --proxy-tlspassword value,
      --proxy-tlsuser value, -U --proxy-user value, --proxy1.0 value operand, -p --proxytunnel, --pubkey value,
      -Q --quote value, --random-file value, -r --range value, --rate value, -e --referer value,
      -J --remote-header-name, -O --remote-name, -R --remote-time, -X --request value, --request-target value operand,
      --resolve value operand, --retry value, --retry-delay value, --retry-max-time value, --sasl-authzid value,
      --service-name value, -S --show-error, -s --silent, --socks4 value operand, --socks4a value operand, --socks5 value operand,
      --socks5-gssapi, --socks5-gssapi-service value, --socks5-hostname value operand, -Y --speed-limit value,
      -y --speed-time value, --ssl, -2 --sslv2, -3 --sslv3, --stderr value, -t --telnet-option value,
      --tftp-blksize value, -z --time-cond value, --tls-max value, --tls13-ciphers value, --tlsauthtype value,
      --tlspassword value, --tlsuser value, -1 --tlsv1, --trace value, --trace-ascii value, --unix-socket value operand,
      -T --upload-file value, --url value content operand, --url-query value, -B --use-ascii, -u --user value,
      -A --user-agent value, -v --verbose, -V --version, -w --write-out value, -h optional]
  wget:
    urls: true
    data: true
    abbreviates: true
    flags: [-V --version, -h --help, -b --background, -e --execute value risky, -o --output-file value,
      -a --append-output value, -d --debug, -q --quiet, -v --verbose, --report-speed value, -i --input-file value operand,
      -F --force-html, -B --base value, --config value risky, --rejected-log value, -t --tries value,
      --retry-on-http-error value, -O --output-document value, -c --continue, --start-pos value, --progress value,
      -N --timestamping, -S --server-response, --spider, -T --timeout value, --dns-timeout value,
      --connect-timeout value, --read-timeout value, -w --wait value, --waitretry value, -Q --quota value,
      --bind-address value, --limit-rate value, --restrict-file-names value, -4 --inet4-only, -6 --inet6-only,
      --prefer-family value, --user value, --password value, --use-askpass value risky, --local-encoding value,
      --remote-encoding value, -x --force-directories, -P --directory-prefix value, --cut-dirs value, --http-user value,
      --http-password value, --default-page value, -E --adjust-extension, --header value, --compression value,
      --proxy-user value, --proxy-password value, --referer value, -U --user-agent value, --load-cookies value,
      --save-cookies value, --post-data value content, --post-file value, --method value, --body-data value content,
      --body-file value, --secure-protocol value, --certificate value, --certificate-type value, --private-key value,
      --private-key-type value, --ca-certificate value, --ca-directory value, --crl-file value, --pinnedpubkey value,
      --ciphers value, --ftp-user value, --ftp-password value, --warc-file value, --warc-header value,
      --warc-max-size value, --warc-dedup value, --warc-tempdir value, -r --recursive, -l --level value,
      -k --convert-links, --backups value, -K --backup-converted, -m --mirror, -p --page-requisites, -A --accept value,
      -R --reject value, --accept-regex value, --reject-regex value, --regex-type value, -D --domains value,
      --exclude-domains value, --follow-tags value, --ignore-tags value, -H --span-hosts, -L --relative,
      -I --include-directories value, -X --exclude-directories value, -n value]
  dig: {reads: true, data: true,
    flags: [-b value, -c value, -f value, -k value, -p value, -q value, -t value, -x value, -y value]}
  host: &reader {reads: true, data: true}
  nslookup: *reader
  netstat: *reader
  ping: {reads: true, data: true,
    flags: [-c value, -i value, -I value, -s value, -t value, -w value, -W value, -f writes]}
  ss: {reads: true, data: true, abbreviates: true, flags: [-h --help, -V --version, -n --numeric, -r --resolve,
    -a --all, -l --listening, -o --options, -e --extended, -m --memory, -p --processes, -T --threads, -i --info,
    -s --summary, -b --bpf, -E --events, -Z --context, -z --contexts, -N --net value, -4 --ipv4, -6 --ipv6, -0 --packet,
    -t --tcp, -M --mptcp, -S --sctp, -u --udp, -d --dccp, -w --raw, -x --unix, -f --family value, -K --kill risky,
    -H --no-header, -O --oneline, -A --query --socket value, -D --diag value risky, -F --filter value]}

  psql:
    sql: postgres
    abbreviates: true
    flags: [-c --command value content, -d --dbname value, -f --file value, -l --list, -v --set --variable value,
      -V --version, -X --no-psqlrc, -1 --single-transaction, "-? --help optional", -a --echo-all, -b --echo-errors,
      -e --echo-queries, -E --echo-hidden, -L --log-file value risky, -n --no-readline, -o --output value risky,
      -q --quiet, -s --single-step, -S --single-line, -A --no-align, --csv, -F --field-separator value, -H --html,
      -P --pset value, -R --record-separator value, -t --tuples-only, -T --table-attr value, -x --expanded,
      -z --field-separator-zero, -0 --record-separator-zero, -h --host value, -p --port value, -U --username value,
      -w --no-password, -W --password]
  mysql:
    sql: any
    also: [mariadb]
    flags: [-e --execute value content, --init-command value content, -h --host value, -P --port value, -u --user value,
      -p --password optional, -D --database value, -S --socket value, -B --batch, -N --skip-column-names, -s --silent,
      -t --table, -E --vertical, -f --force, --pager optional risky, --tee value risky, --defaults-file value risky,
      --defaults-extra-file value risky]
  sqlite3: {also: [duckdb], sql: any, wordFlags: true, flags: [-cmd value content, -init value risky, -separator value,
    -newline value, -nullvalue value, -batch, -column, -csv, -header, -json, -line, -readonly]}
  clickhouse-client: {sql: any, flags: [-q --query value content, -h --host value, -d --database value]}
  sqlcmd: {sql: any, flags: [-Q value content, -q value content, -S value, -d value, -U value, -P value]}
  snowsql: {sql: any, flags: [-q --query value content]}
  usql: {sql: any, flags: [-c --command value content]}
  cockroach: {sql: postgres, flags: [-e --execute value content]}
  bq: {sql: any}
  redis-cli: {flagsFirst: true, flags: [-h value, -p value, -s value, -a --pass value, --user value,
    -u value, -n value, -r value, -i value, -d value, -c, -x, --tls, --cacert value, --cert value, --key value, --raw,
    --scan, --pattern value, --eval value, --rdb value risky]}
