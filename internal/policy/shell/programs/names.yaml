# Other names for the same program or action, which deny, confirm and ask rules also match.
otherNames:
  sameAs:
    tofu: terraform
    terragrunt: terraform
    terraform apply -destroy: terraform destroy
    terraform env: terraform workspace
    pulumi down: pulumi destroy
    pulumi dn: pulumi destroy
    pulumi update: pulumi up
    sls: serverless
    flyctl: fly

    oc: kubectl
    kubecolor: kubectl
    oc adm drain: kubectl drain
    oc adm cordon: kubectl cordon
    oc adm uncordon: kubectl uncordon
    oc adm taint: kubectl taint
    oc adm certificate: kubectl certificate
    oc new-project: kubectl create namespace
    oc rsh: kubectl exec

    podman: docker
    nerdctl: docker
    docker-compose: docker compose
    podman-compose: docker compose
    docker-buildx: docker buildx
    docker stack down: docker stack rm
    docker stack remove: docker stack rm
    docker stack up: docker stack deploy
    docker service remove: docker service rm
    docker secret remove: docker secret rm
    docker config remove: docker config rm
    docker node remove: docker node rm
    docker plugin remove: docker plugin rm
    docker checkpoint remove: docker checkpoint rm

    git branch -D: git branch --delete --force
    git branch -M: git branch --move --force
    git branch -C: git branch --copy --force
    git push +*: git push --force
    git push :*: git push --delete
    git switch --discard-changes: git switch --force
    git config unset: git config --unset

    gh cs: gh codespace
    gh ext: gh extension
    gh extensions: gh extension
    gh extension uninstall: gh extension remove
    gh gist new: gh gist create

    gsutil rm: gcloud storage rm
    gsutil rb: gcloud storage buckets delete
    gsutil mv: gcloud storage mv
    gsutil cp: gcloud storage cp
    gsutil rsync: gcloud storage rsync

    systemctl reboot: reboot
    systemctl poweroff: poweroff
    systemctl halt: halt
    systemctl condstop: systemctl stop
    systemctl condrestart: systemctl try-restart
    systemctl condreload: systemctl try-reload-or-restart
    systemctl force-reload: systemctl try-reload-or-restart
    systemctl reload-or-try-restart: systemctl try-reload-or-restart
    apt-get: apt
    yum: dnf
    gawk: awk
    mawk: awk
    nawk: awk
    egrep: grep -E
    rgrep: grep -r
    bsdtar: tar
    gio trash: trash
    fgrep: grep -F
    fdfind: fd
    gunzip: gzip -d
    mariadb: mysql
    mariadb-admin: mysqladmin
    mariadb-dump: mysqldump
    valkey-cli: redis-cli
    nodejs: node
    python3: python
    pip3: pip
    powershell: pwsh
    rd: rmdir
    rmdir -s: Remove-Item -Recurse
    erase: del

    pnpm i: pnpm install
    pnpm rm: pnpm remove
    pnpm un: pnpm remove
    pnpm uninstall: pnpm remove
    pnpm up: pnpm update
    pnpm upgrade: pnpm update
    pnpm ln: pnpm link
    pnpm c: pnpm config

    npm exec: npx
    pnpx: pnpm dlx
    bun x: bunx
    uv tool run: uvx
    python -m: "*"
    npx: "*"
    pnpm dlx: "*"
    yarn dlx: "*"
    bunx: "*"
    uvx: "*"
    pipx run: "*"

  implies:
    terragrunt run: terragrunt
    terragrunt run-all: terragrunt
    terragrunt stack run: terragrunt
    terragrunt apply-all: terragrunt apply
    terragrunt destroy-all: terragrunt destroy
    kubectl replace --force: kubectl delete
    kubectl apply --prune: kubectl delete
    helm upgrade --install: helm install
    docker build --push: docker push
    docker buildx build --push: docker push
    docker system prune --volumes: docker volume prune
    aws s3 rb: aws s3api delete-bucket
    aws s3 rm: aws s3api delete-object
    aws s3api delete-bucket: aws s3 rb
    aws s3api delete-object: aws s3 rm
    aws s3api delete-objects: aws s3 rm

    hub: git
    git-push: git push
    git-branch: git branch
    git-reset: git reset
    git-clean: git clean
    git-checkout: git checkout
    git-restore: git restore
    git-rebase: git rebase
    git-commit: git commit
    git-stash: git stash
    git-rm: git rm
    git-filter-branch: git filter-branch
    git-send-pack: git send-pack
    git send-pack: git push
    git push --mirror: git push --force --delete
    git push --prune: git push --delete
    git push *:*: git push
    git push refs/heads/*: git push

    shutdown -r: reboot
    shutdown --reboot: reboot
    shutdown -h: poweroff
    shutdown -P: poweroff
    shutdown --poweroff: poweroff
    init 6: reboot
    init 0: poweroff
    telinit: init
    Restart-Computer: reboot
    Stop-Computer: poweroff
    systemctl disable --now: systemctl stop
    systemctl mask --now: systemctl stop
    systemctl enable --now: systemctl start
    systemctl try-restart: systemctl restart
    systemctl reload-or-restart: systemctl restart
    systemctl try-reload-or-restart: systemctl restart
    systemctl kexec: reboot
    # Only service has these two.
    systemctl force-stop: systemctl kill
    systemctl --full-restart: systemctl restart
    uv pip: pip
    uv pip sync: pip install
    npm install-test: npm install
    npm install-ci-test: npm ci
    apt purge: apt remove
    dnf erase: dnf remove
    sudoedit: sudo -e
    Remove-Item -Recurse -Force: rm -rf
    Remove-Item -Recurse: rm -r

    # Packages and modules whose program has another name.
    py: python
    pythonw: python
    pypy: python
    awscli: aws
    azure.cli: az
    django: django-admin
    aws-cdk: cdk
    firebase-tools: firebase
    netlify-cli: netlify

    az ssh --: ssh host *
    gcloud compute ssh --: ssh host *
    gcloud beta compute ssh --: ssh host *
    gcloud alpha compute ssh --: ssh host *
    gcloud compute tpus tpu-vm ssh --: ssh host *
    gcloud compute tpus queued-resources ssh --: ssh host *
    gcloud app instances ssh --: ssh host *
    gh codespace ssh --: ssh host *
    vagrant ssh --: ssh host *
    minikube ssh: ssh host *
    kubectl create job --: "*"
    kubectl create cronjob --: "*"
    kubectl create cj --: "*"
    kubectl create deployment --: "*"
    kubectl create deploy --: "*"
    kubectl create deploymentconfig --: "*"
    kubectl create dc --: "*"

    pnpm exec: "*"
    yarn exec: "*"
    bundle exec: "*"
    composer exec: "*"
    pipenv run: "*"
    pdm run: "*"
    hatch run: "*"
    pixi run: "*"
    conda run: "*"
    mamba run: "*"
    micromamba run: "*"
    coverage run -m: "*"
    corepack: "*"
    asdf exec: "*"
    pyenv exec: "*"
    rbenv exec: "*"
    mise exec --: "*"
    mise x --: "*"
    aws-vault exec --: "*"
    doppler run --: "*"
    op run --: "*"
    dotenv --: "*"
    heroku run: "*"
    caffeinate: "*"
    wsl: "*"
    rg --pre: "*"
    sort --compress-program: "*"
    install --strip-program: "*"
    scp -S: "*"

  verbLast: {service: systemctl}

  optionalSuffix: {systemctl: .service}

  repeaters: [retry, repeat, entr, watchexec, nodemon, viddy, hyperfine, pdsh, pssh, parallel-ssh, clush]

  mayLaunch: [yarn, pnpm, bun]
  launched: [eslint, jest, mocha, prettier, vitest]

  scripts: [rsync -e, git fetch --upload-pack, git pull --upload-pack, git clone --upload-pack,
    git ls-remote --upload-pack, git push --receive-pack, git grep --open-files-in-pager, vagrant ssh -c,
    vagrant ssh --command, fly ssh console -C, fly ssh console --command, nix-shell --run, nix-shell --command,
    gcloud cloud-shell ssh --command, gcloud workstations ssh --command, gcloud compute tpus tpu-vm ssh --command,
    gcloud compute tpus queued-resources ssh --command, git archive --exec,
    fish -c, csh -c, tcsh -c, mksh -c]

  # Homebrew and the BSDs install GNU's programs with a g in front.
  gnu: [base32, base64, basename, cat, chgrp, chmod, chown, chroot, cp, cut, date, dd, df, diff, dirname, du, echo,
    egrep, env, fgrep, find, grep, head, install, kill, ln, ls, make, mkdir, mkfifo, mknod, mktemp, mv, nice, nl, nohup,
    od, printenv, printf, readlink, realpath, rm, rmdir, sed, seq, shred, shuf, sleep, sort, split, stat, stdbuf, tac,
    tail, tar, tee, time, timeout, touch, tr, truncate, uniq, unlink, wc, xargs]

  versioned: [python, pypy, pip, perl, ruby, php, node, bash, zsh, ksh, terraform, tofu, kubectl, helm, psql, dnf]

  slashFlags: [rd, rmdir, del, erase, copy, move, xcopy, robocopy, format, reg, taskkill, shutdown, attrib, takeown,
    icacls, cipher]

  languages:
    sed: sed
    cmd: cmd
    pwsh: pwsh
    powershell: windows-powershell
    invoke-expression: invoke-expression
    start-process: start-process
    set-alias: set-alias
    new-alias: set-alias
