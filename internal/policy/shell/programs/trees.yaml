# Further programs that pack, copy, serve or remove whole folders. They are listed so that a rule on a file also holds
# when only a folder above it is named. None is complete.
# Checked against 7-Zip 26, cpio 2.13, pax, jar, Python 3.11, rclone 1.60, restic 0.14, borg 1.2, trash-cli and acl 2.3.
roles:
  # To rclone, name:path is in a remote store, unless the name is a drive's. A colon in front spells the store out.
  rcloneSource: [{match: &local '(?s)^(?::local:)?([^/:]*(?:/.*)?|[A-Za-z]:[\\/].*)$', is: read+tree},
    &spelledStore {match: '^:', is: guess}]
  rcloneSourceToMove: [{match: *local, is: read+delete+tree}, *spelledStore]
  rcloneTarget: [{match: *local, is: write+tree}, *spelledStore]
  rcloneMirror: [{match: *local, is: write+delete+tree}, *spelledStore]
  rcloneRemoved: [{match: *local, is: delete+tree}, *spelledStore]
  folderOrArguments: [&arguments {match: '^@(.*)', is: read+operands}, {is: read+tree}]
  movedOrArguments: [*arguments, {is: read+delete+tree}]
  attributeOrFile: [{match: '^[+=][A-Za-z]+$', is: text}, {is: write}]

programs:
  7z:
    cli: true
    also: [7za, 7zr, 7zz]
    flags: [-sdel, -so, -spf, -o value =write+tree, -p optional, -t optional, -m optional, -x optional]
    commands:
      a: &pack
        effects:
          - {with: [-sdel], operands: read+write movedOrArguments..., default: .}
          - {operands: read+write folderOrArguments..., default: .}
      u: *pack
      x: &unpack
        effects:
          - {with: [-spf], operands: read guess..., also: {.: write+tree}}
          - {with: [-o, -so], operands: read text...}
          - {operands: read text..., also: {.: write+tree}}
      e: *unpack
  cpio:
    flags: [-o --create =operands, -p --pass-through =operands, -i --extract, -t --list, -F --file value =guess,
      -I value =read, -O value =write, -D --directory value =chdir, -H --format value, -R --owner value,
      -C --io-size value]
    effects:
      - {with: [-o], operands: read...}
      - {with: [-p], operands: write+tree read...}
      - {with: [-i], unless: [-t], operands: text..., also: {.: write+tree}}
  pax:
    flags: [-r, -w, -f value =guess, -s value, -x value, -b value, -o value, -p value]
    effects:
      - {with: [-w], unless: [-r], operands: read+tree..., default: .}
      - {with: [-w], operands: read+tree... write+tree}
      - {with: [-r], operands: text..., also: {.: write+tree}}
  jar:
    bundlesFlags: true
    flags: [-c --create, -u --update, -x --extract, -t --list, -f --file value =read, -m --manifest value =read,
      -e --main-class value, -C value =enter,
      # In such a cluster, the values of the letters follow as words of their own.
      -cfm -cvfm -cfvm -cmf -cvmf -cfe -cvfe -cfv -ufm -uvfm -umf -uvmf -ufe -uvfe -ufv]
    effects:
      - {with: [-cfm], unless: [-C], operands: guess guess folderOrArguments...}
      - {with: [-c, -u], unless: [-C], operands: folderOrArguments..., values: {-f: read+write}}
      - {with: [-c, -u], maxOperands: 1, operands: folderOrArguments, values: {-f: read+write}}
      # Unlike that of tar, this -C holds only for the next operand.
      - {with: [-c, -u], operands: guess..., values: {-f: read+write, -C: read+tree}}
      - {with: [-x], operands: text..., also: {.: write+tree}}
  # These three are run with python -m.
  zipfile:
    also: [tarfile]
    flags: [-c --create, -e --extract]
    effects: [{with: [-c], operands: write read+tree...}, {with: [-e], operands: read write+tree, default: .}]
  http.server:
    flags: [-d --directory value =read+tree, -b --bind value, -p --protocol value]
    effects: [{with: [-d], operands: text}, {operands: text, also: {.: read+tree}}]
  ugrep:
    flags: [-r --recursive =recursive, -R --dereference-recursive =recursive, -e --regexp value code,
      -f --file value code =read, --save-config optional =write]
    effects: text read...
  ditto: {effects: read+tree... write+tree}
  rclone:
    cli: true
    flags: [--password-command value risky script]
    runs: {role: both, as: flags}
    commands:
      copy: &rcloneCopy {effects: rcloneSource rcloneTarget}
      copyto: *rcloneCopy
      sync: {effects: rcloneSource rcloneMirror}
      move: &rcloneMove {effects: rcloneSourceToMove rcloneTarget}
      moveto: *rcloneMove
      cat: {effects: rcloneSource}
      delete: &rcloneDelete {effects: rcloneRemoved}
      deletefile: *rcloneDelete
      purge: *rcloneDelete
  restic:
    cli: true
    flags: [-r --repo value =guess, -p --password-file value =read, --password-command value risky script]
    runs: {role: both, as: flags}
    commands:
      backup:
        flags: [--files-from --files-from-raw --files-from-verbatim value =read+operands, -e --exclude value,
          --tag value, --stdin-from-command risky direct]
        effects: [{with: [--stdin-from-command], operands: guess...}, {operands: read+tree...}]
        runs: {role: both, as: flags}
      restore: {effects: text, flags: [-t --target value =write+tree]}
  borg:
    cli: true
    commands:
      create:
        flags: [--paths-from-stdin =operands, -e --exclude value, -C --compression value,
          --content-from-command risky direct, --paths-from-command risky direct =operands]
        effects: [{with: [--content-from-command], operands: guess...}, {operands: guess read+tree...}]
        runs: {role: both, as: flags}
      with-lock: {runs: {role: both, as: argv, skip: 1}}
      extract: {effects: [{operands: guess text..., also: {.: write+tree}}]}
  trash: {also: [trash-put, rimraf], eachOperand: true, effects: delete+tree...}
  setfacl: {effects: write..., flags: [-R --recursive =recursive, -m --modify value, -x --remove value, --set value,
    -M --modify-file value =read, -X --remove-file value =read, --set-file value =read]}
  chattr: {effects: attributeOrFile..., flags: [-R =recursive, -v value, -p value]}
