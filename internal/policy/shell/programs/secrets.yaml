# Where commands take secrets that no name gives away. Only masking reads this, so it changes no verdict.
secrets:
  - commands: [mysql, mysqldump, mysqladmin, mysqlimport, mysqlcheck, mysqlsh, mariadb, mariadb-dump, mariadb-admin, 7z]
    flags: [-p optional secret]
  - commands: [sshpass, mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport, cqlsh, az login, az sql,
      az postgres, az mysql, az vm user, az acr login, docker login, podman login, nerdctl login, buildah login,
      skopeo login, oras login, helm registry login, oc login, cf login, twine upload, useradd, usermod]
    flags: [-p value secret]
  - {commands: [sqlcmd, bcp, ipmitool, mosquitto_pub, mosquitto_sub, zip, unzip], flags: [-P value secret]}
  - {commands: [redis-cli, valkey-cli], flags: [-a value secret]}
  - {commands: [ldapsearch, ldapadd, ldapmodify, ldapdelete], flags: [-w value secret]}
  - {commands: [ssh-keygen], flags: [-N -P value secret]}
  - {commands: [openssl], flags: [-pass -passin -passout value secret], after: "pass:"}
  - {commands: [curl], flags: [-u --user -U --proxy-user value secret], after: ":"}
  - {commands: [curl], flags: [-b --cookie value secret], after: "="}
  - {commands: [curl], flags: [--oauth2-bearer value secret]}
  - {commands: [kubectl create secret, k create secret, oc create secret, kustomize secret], flags: [--from-literal value secret], after: "="}
  - {commands: [gh secret set], flags: [-b --body value secret], input: true}
  - {commands: [gh auth login], flags: [--with-token secret]}
  - {commands: [sudo], flags: [-S --stdin secret]}
  - {commands: [az keyvault secret set, aws ssm put-parameter], flags: [--value value secret]}
  - {commands: [docker secret create, podman secret create, gcloud secrets, wrangler secret put], input: true}
  - {commands: [chpasswd], input: true, after: ":"}
  - {commands: [vault login, vault operator unseal, redis-cli AUTH, redis-cli auth], operands: true}
  - {commands: [vault write], operands: true, after: "value="}
  - {commands: [vault kv put, vault kv patch, fly secrets set, flyctl secrets set], operands: true, after: "="}
  - {commands: [az containerapp], flags: [--secrets value secret], after: "="}
  - {commands: [http, https, xh], flags: [-a --auth value secret], after: ":"}
  - {commands: [kubectl create secret, htpasswd, passwd, openssl passwd], input: true}
  - {commands: [htpasswd], flags: [-b secret], last: true}
  - {commands: [pulumi config set], flags: [--secret secret], last: true}
  - {commands: [openssl passwd, rabbitmqctl add_user, rabbitmqctl change_password, dotnet user-secrets set], last: true}
  - {commands: [openssl enc], flags: [-k -K value secret]}
  - {commands: [smbclient], flags: [-U --user value secret], after: "%"}
  # These take secrets under telling names, and hand none to a shell.
  - {commands: [psql, pg_dump, pg_restore]}
