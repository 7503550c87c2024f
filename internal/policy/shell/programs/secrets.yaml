# Where commands take secrets that no name gives away. Only masking reads this, so it changes no verdict.
secrets:
  - commands: [mysql, mysqldump, mysqladmin, mysqlimport, mysqlcheck, mysqlsh, mariadb, mariadb-dump, mariadb-admin, 7z,
      7za, 7zz, rar, unrar]
    flags: [-p optional secret]
  - commands: [sshpass, mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport, cqlsh, az login, az sql,
      az postgres, az mysql, az vm user, az acr login, docker login, podman login, nerdctl login, buildah login,
      skopeo login, oras login, helm registry login, oc login, cf login, twine upload, useradd, usermod, crane auth login,
      cypher-shell, rabbitmqadmin, influx setup, poetry publish, uv publish, dotnet nuget, security unlock-keychain,
      security create-keychain]
    flags: [-p value secret]
  - {commands: [sqlcmd, bcp, ipmitool, mosquitto_pub, mosquitto_sub, zip, unzip, security import], flags: [-P value secret]}
  - {commands: [redis-cli, valkey-cli], flags: [-a value secret]}
  - {commands: [ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, security add-generic-password,
      security add-internet-password], flags: [-w value secret]}
  - {commands: [ldappasswd], flags: [-w -a -s value secret]}
  - {commands: [snmpget, snmpwalk, snmpbulkwalk, snmpset], flags: [-c -A -X value secret]}
  - {commands: [influx query, influx write, influx config, uv publish, doctl, vercel, codecov], flags: [-t value secret]}
  - {commands: [dotnet nuget push], flags: [-k value secret]}
  - {commands: [plink, pscp, psftp], flags: [-pw value secret]}
  - {commands: [bundle config], operands: true, after: ":"}
  - {commands: [kubeadm], flags: [--certificate-key value secret]}
  - {commands: [ssh-keygen], flags: [-N -P value secret]}
  - {commands: [openssl], flags: [-pass -passin -passout value secret], after: "pass:"}
  - {commands: [curl], flags: [-u --user -U --proxy-user value secret], after: ":"}
  - {commands: [curl], flags: [-E --cert value secret], after: ".p12:"}
  - {commands: [etcdctl], flags: [--user value secret], after: ":"}
  - {commands: [skopeo, podman pull, podman push], flags: [--creds --src-creds --dest-creds value secret], after: ":"}
  - {commands: [lftp], flags: [-u value secret], after: ","}
  - {commands: [cmdkey], operands: true, after: "/pass:"}
  - {commands: [xfreerdp], operands: true, after: "/p:"}
  - {commands: [curl], flags: [-b --cookie value secret], after: "="}
  - {commands: [curl], flags: [--oauth2-bearer value secret]}
  - {commands: [kubectl create secret, k create secret, oc create secret, kustomize secret], flags: [--from-literal value secret], after: "="}
  - {commands: [gh secret set], flags: [-b --body value secret], input: true}
  - {commands: [gh auth login], flags: [--with-token secret]}
  - {commands: [glab auth login], flags: [-t -j value secret, --stdin secret]}
  - {commands: [glab variable set, glab variable update], input: true, operand: 2,
      flags: [-v --value value secret, -g --group -s --scope -t --type -d --description -R --repo value]}
  - {commands: [gpg], flags: [--passphrase-fd secret]}
  - {commands: [sudo], flags: [-S --stdin secret]}
  - {commands: [az keyvault secret set, aws ssm put-parameter], flags: [--value value secret]}
  - {commands: [docker secret create, podman secret create, gcloud secrets, wrangler secret put, vercel env add, kinit,
      cryptsetup], input: true}
  - {commands: [chpasswd], input: true, after: ":"}
  - {commands: [vault login, vault operator unseal, redis-cli AUTH, redis-cli auth], operands: true}
  - {commands: [vault write], operands: true, after: "value="}
  - {commands: [vault write], operands: true, after: "secret_id="}
  - {commands: [vault kv put, vault kv patch, fly secrets set, flyctl secrets set, supabase secrets set,
      doppler secrets set], operands: true, after: "="}
  - {commands: [az containerapp], flags: [--secrets value secret], after: "="}
  - {commands: [http, https, xh], flags: [-a --auth value secret], after: ":"}
  - {commands: [kubectl create secret, htpasswd, passwd, openssl passwd], input: true}
  - {commands: [htpasswd], flags: [-b secret], last: true}
  - {commands: [pulumi config set], flags: [--secret secret], last: true}
  - {commands: [openssl passwd, rabbitmqctl add_user, rabbitmqctl change_password, dotnet user-secrets set], last: true}
  - {commands: [openssl enc], flags: [-k -K value secret]}
  - {commands: [smbclient], flags: [-U --user value secret], after: "%"}
  - {commands: [openssl dgst], flags: [-hmac value secret]}
  # To mysql, the word after --password is a database. But whoever writes that has, as a rule, meant the password.
  - commands: [mysql --password, mysqldump --password, mysqladmin --password, mariadb --password,
      mariadb-dump --password, mysqladmin ... password, nmcli ... connect ... password, nmcli ... hotspot ... password,
      nmcli ... modify ... password, nmcli ... add ... password, nmcli ... wifi-sec.psk, rclone obscure,
      rclone config password ... pass, schtasks ... /rp, 'net use ... \\*', neo4j-admin ... set-initial-password,
      cargo login, nuget setapikey, poetry config pypi-token.*, composer ... config github-oauth.*,
      composer ... config gitlab-token.*, snyk auth, wandb login, bw unlock, ngrok ... add-authtoken,
      grafana-cli ... reset-admin-password, ansible-vault encrypt_string]
    operand: 1
    flags: [--registry --host --source --name -n --vault-id --vault-password-file --passwordenv --passwordfile value]
  - commands: [net user, wpa_passphrase, cf auth, bw login, rabbitmqctl ... authenticate_user, doppler secrets set,
      poetry config http-basic.*, composer ... config http-basic.*]
    operand: 2
    flags: [-p --project -c --config --origin --method --code value]
  - {commands: [mc admin user add], operand: 3}
  - {commands: [mc alias set, mc config host add], operand: 4, flags: [--api --path value]}
  # These take secrets under telling names, and hand none to a shell.
  - {commands: [psql, pg_dump, pg_restore]}
