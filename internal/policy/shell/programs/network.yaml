# Checked against OpenSSH 9.2, curl 7.88, wget 1.21, rsync 3.2, psql 15, MariaDB 10.11, SQLite 3.40 Redis 7.0,
# OpenBSD netcat 1.219, Ncat 7.93, socat 1.8, inetutils 2.4, iputils 20221126, BIND 9.18 and OpenSSL 3.0.
roles:
  webAddress: [{match: &anyURL '^[\w+.-]+://.*', is: url}]
  fileOrURL: [{match: *anyURL, is: url}, {is: read}]
  atFile: [{match: '^@(.*)', is: read+opaque}]

  # Case, dashes and underscores make no difference in the name of a setting.
  wgetSetting: [{match: '(?i)^\s*(?:https?|ftp)[-_]*proxy\s*=\s*(\S+)', is: url+opaque}, {is: code+opaque}]
  sshOption:
    - {match: '(?i)^\s*(?:ProxyJump|HostName)[\s=]+"?(?:none$|([^"]*))', is: host}
    - {match: '(?i)^\s*(?:Identity|Certificate)File[\s=]+"?([^"]*)', is: read}
    - {match: '(?i)^\s*UserKnownHostsFile[\s=]+"?([^"]*)', is: read+write}
  # In 8080:localhost:80, the host is the one that ssh logs in to.
  forwardedTo: [{match: '(?:(?:^|:)(?:localhost|127\.0\.0\.1)|(\[[^\]]*\]|[^:]+)):[^:/]+$', is: host}]
  # In host:path, rules on files hold for the path, as they do for a command under ssh.
  copySource:
    - &remoteURL {match: *anyURL, is: url+opaque}
    - &remoteHost {match: '^((?:[^/:@]*@)?\[[^\]]*\]|[^/:]+):(?:/?$|/?[^/])', is: host+opaque}
    - {match: &remotePath '^(?:(?:[^/:@]*@)?\[[^\]]*\]|[^/:\[]+):(/|/?[^/:].*)$', is: read+glob}
    - {is: read}
  copyTarget: [*remoteURL, *remoteHost, {match: *remotePath, is: write+into}, {is: write+into+parents}]
  copyTree: [*remoteURL, *remoteHost, {match: *remotePath, is: write+tree}, {is: write+tree}]
  sftpServer: [*remoteURL, *remoteHost, {match: *remotePath, is: read+glob}, {is: host}]
  socatAddress:
    - match: '(?i)(?:^|!!)(?:tcp|udp|sctp|dccp|openssl|ssl|dtls|socks\w*|proxy)[46]?(?:-(?:connect|sendto|datagram|dtls-client))?:(\[[^\]]*\]|[^:,]+)'
      is: host
    - {match: '(?i)(?:^|!!)(?:socks\w*|proxy)(?:-connect)?:[^:]+:(?:\d+:)?(\[[^\]]*\]|[^:,]+):', is: host}
    - {match: '(?i)(?:^|!!)(?:exec|system|shell):(.*)', is: code}
  socatSource: [{match: &socatFile '(?i)(?:^|!!)(?:(?:g?open|file|create?|pipe):|([^:,!]*/[^,!]*))([^,!]*)',
    as: '${1}${2}',
    is: read}]
  socatSink: [{match: *socatFile, as: '${1}${2}', is: write}]
  nameServer: [{match: '^@(.*)', is: host}]
  opensslSecret: [{match: '^file:(.*)', is: read}]

  # Other protocols, such as gopher and smtp, can send what the URL holds.
  fetchedURL:
    - {match: '(?s)^(.*)$', is: url}
    - {match: '(?i)^(?:dict|gophers?|imaps?|ldaps?|mqtt|pop3s?|rtmp\w*|rtsp|scp|sftp|smbs?|smtps?|telnet|tftp):',
      is: opaque}
  savedUnderItsName: [{match: '^[^?#]*[^/?#]/+(?:[^?#]*/)?([^/?#]+)(?:[?#].*)?$', is: write+glob}]
  savedAsIndex: [{match: '^(?:\w+://)?[^/]+(?:/|/[^?#]*/)?(?:[?#].*)?$', as: index.html, is: write}]
  httpMethod: [{match: '^(?:GET|HEAD)$', is: text}, {is: opaque}]
  # curl puts a part of the URL in the place of #1.
  curlOutput: [{match: '#\d', as: '*', is: write+glob+opaque}, {is: write+stream}]
  curlCookies: [{match: '=', is: text}, {is: read+opaque}]
  curlEncoded: [{match: '^[^=@]*@(.*)', is: read}]
  curlForm: [{match: '^[^=]*=[@<]"?([^";,]*)', is: read}, {match: '^[^=]*=@.*,"?([^";,]*)', is: read},
    {match: ';\s*headers=[@<]"?([^";]*)', is: read}]
  curlCertificate: [{match: '^([^:]*)', is: read}]
  curlReport: [{match: '^@(.*)', is: read+opaque}, {match: '%output\{(?:>>)?([^}]*)', is: write+opaque}]
  curlResolve: [{match: '^(?:\[[^\]]*\]|[^:]*):[^:]*:(.*)', is: host}]
  curlConnectTo: [{match: '^(?:\[[^\]]*\]|[^:]*):[^:]*:(\[[^\]]*\]|[^:]*)', is: host}]

  # A database is given by its name, by a URL, or as in "host=a dbname=b".
  database:
    - {match: '^[\w+]+://(?:[^/?]*@)?([^/?]*)', is: host}
    - {match: '(?:^|[\s?&])host\s*=\s*''?([^\s''&]+)', is: host}
    - {match: '(?:^|[\s?&])hostaddr\s*=\s*''?([^\s''&]+)', is: host}
  mongoOperand: [{match: '^[\w./-]+\.js$', is: read}, {match: '^([\w-]+(?:\.[\w-]+)+(?::\d+)?)/\w*$', is: host}]
  sqliteFile: [{match: '^:memory:$', is: text}, {match: '^file:(?://)?([^?]*)', is: read+write}, {is: read+write}]
  sqlServer: [{match: '^(?:\w+:)?([^,\\]*)', is: host}]

programs:
  ssh:
    flags: [-B value, -b value, -c value, -D value writes, -E value risky =write, -e value, -F value risky =read,
      -I value risky, -i value =read, -J value =host, -L value writes =forwardedTo, -l value, -m value, -O value writes,
      -o value =sshOption, -p value, -Q value inert, -R value writes =forwardedTo, -S value,
      -W value writes =forwardedTo, -w value writes, "-4", "-6", -A, -a, -C, -f, -g, -K, -k, -M, -n, -q, -s, -T, -t, -v,
      -X, -x, -Y, -y, -N inert, -G inert, -V inert]
    effects: [{with: [-G, -V, -Q], operands: text}, {operands: host}]
    hides: &sshHides {-o: "(?i)(?:Proxy|Local|Remote|KnownHosts)Command"}
    runs: {role: elsewhere, as: joined, skip: 1, interactive: true}
  scp: {data: true, effects: copySource... copyTarget,
    flags: [-c value, -D value risky, -F value risky =read, -i value =read, -J value =host, -l value,
    -o value =sshOption, -P value, -S value risky, -X value, -C, -p, -q, -r =recursive, -v, "-3", "-4", "-6", -A, -B,
    -O, -T], hides: *sshHides}
  sftp: {effects: [{operands: sftpServer write+into, input: code}], hides: *sshHides,
    flags: [-B value, -b value =read, -c value, -D value risky, -F value risky =read, -i value =read, -J value =host,
    -l value, -o value =sshOption, -P value, -R value, -S value risky, -s value, -X value, -C, -p, -q, -r =recursive,
    -v]}
  rsync:
    complete: true
    flags: [-e --rsh value =opaque, --rsync-path value risky script, -a --archive =recursive, -r --recursive =recursive,
      -v --verbose, -z --compress, -n --dry-run, -u --update, -P, -f --filter value =guess+opaque, -F =opaque,
      --exclude value, --include value, --exclude-from value =read, --include-from value =read,
      --files-from value =read+operands, --delete --del, --delete-before, --delete-during, --delete-delay,
      --delete-after, --delete-excluded, --remove-source-files, -q --quiet, -c --checksum, -l --links, -p --perms,
      -t --times, -g --group, -o --owner, -D, -H --hard-links, -A --acls, -X --xattrs, -S --sparse, -W --whole-file,
      -x --one-file-system, -m --prune-empty-dirs, -h --human-readable, -i --itemize-changes, --progress, --partial,
      --stats, --info value, --size-only, --existing, --ignore-existing, --bwlimit value, --timeout value,
      --chmod value, --port value, --list-only, -R --relative =opaque, -b --backup =backup,
      --backup-dir value =write+tree+opaque, --link-dest value =read+tree+opaque, --log-file value =write,
      --password-file value =read, --write-batch --only-write-batch value =namePrefix+opaque,
      --read-batch value =read+opaque]
    # An earlier --include wins over an exclusion, so exclusions count only without one.
    effects:
      - {maxOperands: 1, unless: [--files-from, --read-batch], operands: copySource}
      # With -R, each source keeps its whole path below the target.
      - {with: [-R], unless: [--remove-source-files], operands: copySource... copyTree+delete}
      - {with: [-R], operands: copySource+delete... copyTree+delete}
      - {with: [--remove-source-files], operands: copySource+delete... copyTarget+delete}
      - {with: &deletesExtras [--delete, --delete-before, --delete-during, --delete-delay, --delete-after,
          --delete-excluded], unless: [--include, --include-from, -f, -F, --delete-excluded],
        operands: copySource... copyTarget+delete, values: &excludes {--exclude: skipFile+skipFolder}}
      - {with: *deletesExtras, operands: copySource... copyTarget+delete}
      - {unless: [--include, --include-from, -f, -F], operands: copySource... copyTarget, values: *excludes}
      - {operands: copySource... copyTarget}
    runs: {role: both, as: flags}
  curl:
    urls: true
    data: true
    abbreviates: true
    flags: [--abstract-unix-socket value operand =guess+opaque, --alt-svc value operand =read+write+opaque,
      -a --append =opaque, --aws-sigv4 value =opaque, --cacert value =read, --capath value =list,
      -E --cert value =curlCertificate+opaque, --cert-type value, --ciphers value, --compressed,
      -K --config value risky =read+operands+opaque, --connect-timeout value, --connect-to value operand =curlConnectTo,
      -C --continue-at value, -b --cookie value =curlCookies, -c --cookie-jar value =write+stream,
      --create-file-mode value, --crlf, --crlfile value =read, --curves value, -d --data value content =atFile+opaque,
      --data-ascii value content =atFile+opaque, --data-binary value content =atFile+opaque,
      --data-raw value content =opaque, --data-urlencode value content =curlEncoded+opaque, --delegation value =opaque,
      -q --disable, --dns-interface value, --dns-ipv4-addr value, --dns-ipv6-addr value,
      --dns-servers value operand =host, --doh-url value operand =url, -D --dump-header value =write+stream,
      --egd-file value =guess+opaque, --engine value =guess+opaque, --etag-compare value =read+opaque,
      --etag-save value =write+stream, --expect100-timeout value, -f --fail, --fail-with-body,
      -F --form value content =curlForm+opaque, --form-string value =opaque, --ftp-account value =opaque,
      --ftp-alternative-to-user value =opaque, --ftp-method value, -P --ftp-port value =opaque, --ftp-ssl-ccc,
      --ftp-ssl-ccc-mode value, -G --get, -g --globoff, --happy-eyeballs-timeout-ms value, -I --head,
      -H --header value =atFile, --hostpubmd5 value, --hostpubsha256 value, --hsts value =read+write+opaque,
      -0 --http1.0, -i --include, -k --insecure, --interface value, -4 --ipv4, -6 --ipv6,
      --json value content =atFile+opaque, -j --junk-session-cookies, --keepalive-time value, --key value =read+opaque,
      --key-type value, --krb value =opaque, --libcurl value =write+stream, --limit-rate value, -l --list-only,
      --local-port value, -L --location, --location-trusted =opaque, --login-options value, --mail-auth value =opaque,
      --mail-from value =opaque, --mail-rcpt value =opaque, -M --manual, --max-filesize value, --max-redirs value,
      -m --max-time value, -n --netrc =opaque, --netrc-file value =read+opaque, "-: --next", -N --no-buffer,
      --noproxy value, --oauth2-bearer value, -o --output value =curlOutput, --output-dir value =write+tree+opaque,
      -Z --parallel, --parallel-max value, --pass value, --pinnedpubkey value =guess+opaque,
      --preproxy value operand =host, "-# --progress-bar", --proto value, --proto-default value =opaque,
      --proto-redir value, -x --proxy value operand =host, --proxy-cacert value =read, --proxy-capath value =list,
      --proxy-cert value =curlCertificate+opaque, --proxy-cert-type value, --proxy-ciphers value,
      --proxy-crlfile value =read, --proxy-header value =atFile, --proxy-key value =read+opaque, --proxy-key-type value,
      --proxy-pass value, --proxy-pinnedpubkey value =guess+opaque, --proxy-service-name value,
      --proxy-tls13-ciphers value, --proxy-tlsauthtype value, --proxy-tlspassword value, --proxy-tlsuser value,
      -U --proxy-user value, --proxy1.0 value operand =host, -p --proxytunnel, --pubkey value =read+opaque,
      -Q --quote value =opaque, --random-file value =guess+opaque, -r --range value, --rate value, -e --referer value,
      -J --remote-header-name, -O --remote-name, -R --remote-time, -X --request value =httpMethod,
      --request-target value operand =opaque, --resolve value operand =curlResolve, --retry value, --retry-delay value,
      --retry-max-time value, --sasl-authzid value, --service-name value, -S --show-error, -s --silent,
      --socks4 value operand =host, --socks4a value operand =host, --socks5 value operand =host, --socks5-gssapi,
      --socks5-gssapi-service value, --socks5-hostname value operand =host, -Y --speed-limit value,
      -y --speed-time value, --ssl, -2 --sslv2, -3 --sslv3, --stderr value =write+stream,
      -t --telnet-option value =opaque, --tftp-blksize value, -z --time-cond value, --tls-max value,
      --tls13-ciphers value, --tlsauthtype value, --tlspassword value, --tlsuser value, -1 --tlsv1,
      --trace value =write+stream, --trace-ascii value =write+stream, --unix-socket value operand =guess+opaque,
      -T --upload-file value =read+glob+opaque, --url value content operand =fetchedURL,
      --url-query value =curlEncoded+opaque, -B --use-ascii, -u --user value, -A --user-agent value, -v --verbose,
      -V --version, -w --write-out value =curlReport, -h optional, --create-dirs, --http1.1, --http2, --tlsv1.2,
      --tlsv1.3, --no-progress-meter, --retry-all-errors, --retry-connrefused, --fail-early, --remote-name-all]
    complete: true
    effects:
      # With -J, the server names the file.
      - {with: [-J], operands: fetchedURL..., also: {.: write+tree}, opaque: true}
      - {with: [-O, --remote-name-all], operands: fetchedURL+savedUnderItsName...,
        values: {--url: fetchedURL+savedUnderItsName}}
      - {operands: fetchedURL...}
  wget:
    urls: true
    data: true
    abbreviates: true
    flags: [-V --version, -h --help, -b --background =opaque, -e --execute value risky =wgetSetting,
      -o --output-file value =write+stream, -a --append-output value =write+stream, -d --debug, -q --quiet,
      -v --verbose, --report-speed value, -i --input-file value operand =read+operands+opaque, -F --force-html,
      -B --base value =url, --config value risky =read+opaque, --rejected-log value =write, -t --tries value,
      --retry-on-http-error value, -O --output-document value =write+stream, -c --continue, --start-pos value,
      --progress value, -N --timestamping, -S --server-response, --spider, -T --timeout value, --dns-timeout value,
      --connect-timeout value, --read-timeout value, -w --wait value, --waitretry value, -Q --quota value,
      --bind-address value, --limit-rate value, --restrict-file-names value, -4 --inet4-only, -6 --inet6-only,
      --prefer-family value, --user value, --password value, --use-askpass value risky =opaque, --local-encoding value,
      --remote-encoding value, -x --force-directories, -P --directory-prefix value =write+tree, --cut-dirs value,
      --http-user value, --http-password value, --default-page value =opaque, -E --adjust-extension =opaque,
      --header value, --compression value, --proxy-user value, --proxy-password value, --referer value,
      -U --user-agent value, --load-cookies value =read+opaque, --save-cookies value =write,
      --post-data value content =opaque, --post-file value =read+opaque, --method value =httpMethod,
      --body-data value content =opaque, --body-file value =read+opaque, --secure-protocol value,
      --certificate value =read+opaque, --certificate-type value, --private-key value =read+opaque,
      --private-key-type value, --ca-certificate value =read, --ca-directory value =list, --crl-file value =read,
      --pinnedpubkey value =guess+opaque, --ciphers value, --ftp-user value, --ftp-password value,
      --warc-file value =namePrefix+opaque, --warc-header value, --warc-max-size value, --warc-dedup value =read+opaque,
      --warc-tempdir value =opaque, -r --recursive, -l --level value, -k --convert-links =opaque,
      --backups value =opaque, -K --backup-converted =opaque, -m --mirror, -p --page-requisites, -A --accept value,
      -R --reject value, --accept-regex value, --reject-regex value, --regex-type value, -D --domains value,
      --exclude-domains value, --follow-tags value, --ignore-tags value, -H --span-hosts =opaque, -L --relative,
      -I --include-directories value, -X --exclude-directories value, -n value, --no-verbose, --no-clobber,
      --no-check-certificate, --show-progress, --max-redirect value, --content-disposition, --trust-server-names]
    complete: true
    effects:
      - {with: [-O, --spider], unless: [-r, -m, -p], operands: fetchedURL...}
      # With these, the server names the files.
      - {with: [-r, -m, -p, -x, --content-disposition, --trust-server-names], operands: fetchedURL...,
        also: {.: write+tree}, opaque: true}
      - {operands: fetchedURL+savedUnderItsName+savedAsIndex...}
  nc:
    also: [ncat, netcat]
    flags: [-l --listen, -U --unixsock, -k --keep-open, -n --nodns, -u --udp, -v --verbose, -z, -N, "-4", "-6",
      -p --source-port value, -s --source value, -w --wait value, -i value, -q value, -X value, -P value,
      -x value =guess, --proxy value =host, -o --output value =write, --ssl, --ssl-cert value =read,
      --ssl-key value =read]
    effects:
      - {with: [-l, -U], operands: guess...}
      - {operands: host text..., values: {-x: host}}
  telnet: {effects: host text, flags: [-l --user value, -e --escape value, -b --bind value, -n --trace value =write,
    "-4", "-6"]}
  socat:
    wordFlags: true
    flags: [-u, -U, -d, -v, -x, -b value, -t value, -T value, -lf value =write, -r value =write, -R value =write]
    effects:
      - {with: [-u], operands: socatAddress+socatSource socatAddress+socatSink}
      - {with: [-U], operands: socatAddress+socatSink socatAddress+socatSource}
      - {operands: socatAddress+socatSource+socatSink...}
  openssl:
    cli: true
    wordFlags: true
    flags: [-in value =read, -out value =write+stream, -key value =read, -inkey value =read, -keyout value =write,
      -signkey value =read, -cert value =read, -certfile value =read, -CA value =read, -CAkey value =read,
      -CAfile value =read, -config value =read, -extfile value =read, -kfile value =read, -keylogfile value =write,
      -pass value =opensslSecret, -passin value =opensslSecret, -passout value =opensslSecret, -connect value =host,
      -host value =host, -proxy value =host, -url value =url, -servername value =text, -subj value =text]
    commands: {s_client: {effects: host}}
  # A name that is looked up is not connected to.
  dig: {reads: true, data: true, effects: nameServer...,
    flags: [-b value, -c value, -f value =read, -k value =read, -p value, -q value, -t value, -x value, -y value]}
  host: {reads: true, data: true, effects: text host,
    flags: [-c value, -N value, -p value, -R value, -t value, -W value, -a, -v]}
  nslookup: {reads: true, data: true, wordFlags: true, effects: text host}
  netstat: {reads: true, data: true}
  ping: {also: [ping6], reads: true, data: true, effects: host...,
    flags: ["-4", "-6", -n, -q, -c value, -i value, -I value, -s value, -t value, -w value, -W value, -f writes]}
  ss: {reads: true, data: true, abbreviates: true, flags: [-h --help, -V --version, -n --numeric, -r --resolve,
    -a --all, -l --listening, -o --options, -e --extended, -m --memory, -p --processes, -T --threads, -i --info,
    -s --summary, -b --bpf, -E --events, -Z --context, -z --contexts, -N --net value, -4 --ipv4, -6 --ipv6, -0 --packet,
    -t --tcp, -M --mptcp, -S --sctp, -u --udp, -d --dccp, -w --raw, -x --unix, -f --family value, -K --kill risky,
    -H --no-header, -O --oneline, -A --query --socket value, -D --diag value risky =write, -F --filter value =read]}

  psql:
    sql: postgres
    abbreviates: true
    effects: [{operands: database text, input: code}]
    flags: [-c --command value content =code, -d --dbname value =database, -f --file value =read, -l --list,
      -v --set --variable value, -V --version, -X --no-psqlrc, -1 --single-transaction, "-? --help optional",
      -a --echo-all, -b --echo-errors, -e --echo-queries, -E --echo-hidden, -L --log-file value risky =write,
      -n --no-readline, -o --output value risky =write, -q --quiet, -s --single-step, -S --single-line, -A --no-align,
      --csv, -F --field-separator value, -H --html, -P --pset value, -R --record-separator value, -t --tuples-only,
      -T --table-attr value, -x --expanded, -z --field-separator-zero, -0 --record-separator-zero,
      -h --host value =host, -p --port value, -U --username value, -w --no-password, -W --password]
  pg_dump: {also: [pg_dumpall], effects: database, flags: [-h --host value =host, -p --port value, -U --username value,
    -d --dbname value =database, -f --file value =write, -F --format value, -t --table value, -n --schema value]}
  pg_restore: {effects: read+tree, flags: [-h --host value =host, -p --port value, -U --username value,
    -d --dbname value =database, -f --file value =write+stream, -F --format value, -t --table value, -j --jobs value,
    -L --use-list value =read]}
  pg_isready: {reads: true, effects: text..., flags: [-h --host value =host, -p --port value, -U --username value,
    -d --dbname value =database, -t --timeout value, -q --quiet]}
  mysql:
    sql: any
    also: [mariadb]
    effects: [{operands: text, input: code}]
    flags: [-e --execute value content =code, --init-command value content =code, -h --host value =host,
      -P --port value, -u --user value, -p --password optional, -D --database value, -S --socket value, -B --batch,
      -N --skip-column-names, -s --silent, -t --table, -E --vertical, -f --force, --pager optional risky,
      --tee value risky =write, --defaults-file value risky =read, --defaults-extra-file value risky =read]
  mysqldump: {also: [mariadb-dump], effects: text..., flags: [-h --host value =host, -P --port value, -u --user value,
    -p --password optional, -r --result-file value =write, -T --tab value =write+tree,
    --defaults-file value risky =read, --defaults-extra-file value risky =read]}
  mongosh: {also: [mongo], effects: [{operands: database+mongoOperand..., input: code}],
    flags: [--host value =host, --port value, -u --username value, --eval value content =code, -f --file value =read]}
  sqlite3: {also: [duckdb], sql: any, wordFlags: true,
    effects: [{with: [-readonly], operands: read code..., input: code}, {operands: sqliteFile code..., input: code}],
    flags: [-cmd value content =code, -init value risky =read, -separator value,
    -newline value, -nullvalue value, -batch, -column, -csv, -header, -json, -line, -readonly]}
  clickhouse-client: {sql: any, flags: [-q --query value content =code, -h --host value =host, -d --database value]}
  sqlcmd: {sql: any, flags: [-Q value content, -q value content, -S value =sqlServer, -d value, -U value, -P value,
    -i value =read, -o value =write]}
  snowsql: {sql: any, flags: [-q --query value content =code]}
  usql: {sql: any, flags: [-c --command value content]}
  cockroach: {sql: postgres, flags: [-e --execute value content]}
  bq: {sql: any}
  redis-cli: {flagsFirst: true, effects: text..., flags: [-h value =host, -p value, -s value, -a --pass value,
    --user value, -u value =url, -n value, -r value, -i value, -d value, -c, -x, --tls, --cacert value =read,
    --cert value =read, --key value =read, --raw, --scan, --pattern value, --eval value =read,
    --rdb value risky =write]}
