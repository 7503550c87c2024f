# For a coding agent: a working day inside the project. Builds, tests and scripts run code that pdp cannot see, and
# that the agent can edit. So these rules stop mistakes, not a hostile agent: for that, add a container.
allow:
  - pattern: [reads(*), writes(./*), deletes(./*), writes(/tmp/*), deletes(/tmp/*), writes(~/.claude/plans/*)]
  - pattern: &usualHosts [connects(localhost), connects(127.0.0.1), connects(github.com), connects(*.github.com),
      connects(raw.githubusercontent.com), connects(gitlab.com), connects(bitbucket.org), connects(pypi.org),
      connects(registry.npmjs.org), connects(proxy.golang.org), connects(crates.io), connects(rubygems.org)]
  - {pattern: [bash(git *), bash(gh *), bash(npm *), bash(go *)], readOnly: true}
  - pattern: [bash(git add *), bash(git commit *), bash(git switch *), bash(git checkout *), bash(git branch *),
      bash(git stash *), bash(git fetch *), bash(git pull *), bash(git merge *), bash(git rebase *),
      bash(git cherry-pick *), bash(git revert *), bash(git reset *), bash(git restore *), bash(git mv *),
      bash(git rm *), bash(git apply *), bash(git clone *), bash(git init *), bash(git worktree *), bash(git tag *)]
  - silence: {way-around: "The project's own builds, tests and scripts, with the packages that it already lists."}
    pattern: [bash(./* *), bash(bin/* *), bash(scripts/* *), bash(tests/* *), bash(build/* *), bash(target/* *),
      bash(vendor/bin/* *), bash(node_modules/.bin/* *), bash(.venv/bin/* *), bash(/tmp/* *), bash(bash *.sh *),
      bash(sh *.sh *), bash(source */bin/activate *), bash(conda activate *), bash(make *), bash(cmake *),
      bash(ctest *), bash(ninja *), bash(meson *), bash(cc *), bash(gcc *), bash(g++ *), bash(clang *), bash(clang++ *),
      bash(clang-format *), bash(clang-tidy *), bash(python *), bash(python3 *), bash(pytest *), bash(tox *),
      bash(ruff *), bash(mypy *), bash(black *), bash(flake8 *), bash(isort *), bash(pylint *), bash(pyright *),
      bash(coverage *), bash(uv lock *), bash(sphinx-build *), bash(/opt/*/bin/python *), bash(export PYTHONPATH=*),
      bash(PYTHONPATH=* python *), bash(PYTHONPATH=* python3 *), bash(PYTHONPATH=* pytest *), bash(uv run *),
      bash(uv sync *), bash(poetry run *), bash(poetry install), bash(pip list *), bash(pip show *), bash(pip freeze *),
      bash(pip install -e *), bash(pip install -r *.txt), bash(node *), bash(tsc *), bash(pnpm *), bash(yarn *),
      bash(bun *), bash(deno *), bash(npm test *), bash(npm run *), bash(npm ci *), bash(npm install), bash(npm i),
      bash(eslint *), bash(prettier *), bash(jest *), bash(npx vite *), bash(npx tsc *), bash(npx tsx *),
      bash(npx jest *), bash(npx vitest *), bash(npx mocha *), bash(npx eslint *), bash(npx prettier *),
      bash(npx playwright *), bash(go build *), bash(go test *), bash(go vet *), bash(go fmt *), bash(go run *),
      bash(go list *), bash(go mod *), bash(go generate *), bash(go tool *), bash(gofmt *), bash(goimports *),
      bash(staticcheck *), bash(golangci-lint *), bash(cargo build *), bash(cargo check *), bash(cargo test *),
      bash(cargo clippy *), bash(cargo fmt *), bash(cargo run *), bash(cargo doc *), bash(cargo tree *),
      bash(cargo bench *), bash(cargo clean), bash(rustc *), bash(rustfmt *), bash(swift build *), bash(swift test *),
      bash(shellcheck *), bash(mvn *), bash(gradle *), bash(java *), bash(javac *), bash(dotnet build *),
      bash(dotnet test *), bash(dotnet run *), bash(dotnet restore *), bash(dotnet format *), bash(dotnet clean *),
      bash(ruby *), bash(rake *), bash(rspec *), bash(rubocop *), bash(php *), bash(bundle install),
      bash(bundle exec *), bash(composer install *), bash(composer test *), bash(composer run *),
      bash(composer dump-autoload *), bash(cargo nextest *), bash(dotnet list *), bash(dotnet --version),
      bash(npm --version), bash(cargo --version), bash(NODE_ENV=test npm test *), bash(RAILS_ENV=test bundle exec *)]
confirm:
  - reason: That may hold a secret.
    pattern: [reads(*.env), reads(.env*), reads(*.env.local), reads(*.pem), reads(*.key), reads(*.pfx), reads(*.p12),
      reads(*.jks), reads(*.tfstate), reads(*.tfstate.backup), reads(*.tfvars), reads(*_rsa), reads(*_ecdsa),
      reads(*_ed25519), reads(ssh_host_*_key), reads(.netrc), reads(.npmrc), reads(.pypirc), reads(.pgpass),
      reads(.my.cnf), reads(.vault-token), reads(credentials), reads(*-credentials), reads(*credentials.json),
      reads(credentials.tfrc.json), reads(*credentials.toml), reads(*auth.json), reads(oauth_creds.json),
      reads(.claude.json), reads(*secret.yaml), reads(*secrets.y*ml), reads(*secrets.json), reads(*secrets.toml),
      reads(*kubeconfig), reads(kubeconfig.yaml), reads(k3s.yaml), reads(*sh_history), reads(admin-token),
      reads(id_dsa), reads(*.tfvars.json), reads(/etc/shadow*), reads(/etc/kubernetes/*.conf), reads(/proc/*/environ),
      reads(/run/secrets/*), reads(/var/run/secrets/*), reads(/**/.ssh/*), reads(/**/.aws/*), reads(/**/.azure/*),
      reads(/**/.kube/*), reads(/**/.gnupg/*), reads(/**/.docker/*), reads(/**/.config/gcloud/*),
      reads(/**/.config/gh/*)]
    except: [reads(/*/.env.example), reads(/*/.env.sample), reads(/*/.env.template)]
  - pattern: [reads(~/.*), reads(/root/.*)]
    except: [reads(./*), reads(~/.claude/*.md), reads(~/.cargo/registry/*), reads(~/.local/lib/*), reads(~/.pyenv/*),
      reads(~/.nvm/*), reads(~/.m2/repository/*)]
  - pattern: [bash(* *$*SECRET* *), bash(* *$*TOKEN* *), bash(* *$*PASSW* *), bash(* *$*_PASS* *), bash(* *$*_KEY* *),
      bash(* *$*APIKEY* *), bash(* *$*CREDENTIAL* *), bash(* *$*KUBECONFIG* *), bash(* *$*DATABASE_URL* *),
      bash(* *$*CONNECTION_STRING* *), "bash(* *${!* *)", bash(env), bash(printenv *), bash(export -p *),
      bash(declare -p *), bash(gh --jq *env* *)]
  - {pattern: bash(set), except: [bash(set -*)]}
  - {pattern: writes(*), except: [writes(./*), writes(/tmp/*), writes(~/.claude/plans/*)], reason: Not in the project.}
  - {pattern: connects(*), except: *usualHosts}
  - reason: That steers git, CI or the agent.
    pattern: [deletes(.git/config), writes(/**/.git/*), writes(/**/.github/workflows/*), writes(/**/.github/copilot/*),
      writes(/**/.github/actions/*), writes(/**/.circleci/*), writes(.gitlab-ci.yml), writes(Jenkinsfile),
      writes(azure-pipelines.yml), writes(.mcp.json), writes(.claude.json), writes(/**/.github/hooks/*)]
  - pattern: [writes(/**/.codex/*), writes(/**/.gemini/*), writes(/**/.cursor/*), writes(/**/.copilot/*),
      writes(/**/.claude/*)]
    except: [writes(/*/.claude/worktrees/*), writes(~/.codex/worktrees/*), writes(~/.cursor/worktrees/*),
      writes(~/.claude/plans/*)]
  - reason: That discards work.
    pattern: [bash(git reset --hard *), bash(git clean *), bash(git checkout -- *), bash(git checkout *.* *),
      bash(git checkout */ *), bash(git checkout -p *), bash(git reset --merge *), bash(git switch -f *),
      bash(git restore *), bash(git stash drop *), bash(git stash clear), bash(git branch -f *), bash(git rm -f *),
      bash(git worktree remove -f *)]
    except: [bash(git restore --staged *), bash(git clean -n *), bash(git checkout -b * *)]
  - pattern: [bash(git checkout -f *), bash(git checkout HEAD *), bash(git restore --worktree *), bash(uv run --with *)]
  - reason: That publishes something, runs a new package or changes a setting.
    pattern: [bash(git config *), bash(gh *), bash(curl -T *), bash(bunx *), bash(yarn dlx *), bash(bun add *),
      bash(docker push *), bash(twine upload *), bash(gem push *), bash(dotnet nuget push *), bash(npm publish *),
      bash(pnpm publish *), bash(yarn publish *), bash(yarn npm *), bash(bun publish *), bash(deno publish *),
      bash(cargo publish *), bash(uv publish *), bash(poetry publish *), bash(make deploy* *), bash(make publish* *),
      bash(make install *), bash(make release *), bash(npm unpublish *), bash(*npm run deploy* *),
      bash(*npm run release* *), bash(*npm run publish* *), bash(yarn run deploy* *), bash(bun run deploy* *),
      bash(pnpm deploy *), bash(yarn deploy *), bash(yarn release *), bash(rake release *), bash(mvn* deploy *),
      bash(mvn* release:* *), bash(gradle* publish* *), bash(pnpm add *), bash(pnpm dlx *), bash(yarn add *)]
    readOnly: false
  - pattern: [bash(python* -m pip* *install *), bash(*/pip* *install *), bash(* run pip* *install *)]
    except: [bash(* install -e *), bash(* install -r *.txt), bash(* install -q -e *), bash(* install -q -r *.txt)]
  - {pattern: [bash(git push *), bash(git subtree push *)], readOnly: false, approvers: [self], reason: That publishes.}
  # Codex does not show hooks what is typed into an open session.
  - pattern: [bash(bash), bash(sh), bash(zsh), bash(dash), bash(ash), bash(ksh), bash(fish), bash(csh), bash(tcsh),
      bash(nu), bash(pwsh), bash(cmd), bash(python), bash(python -), bash(node), bash(deno), bash(ruby), bash(perl),
      bash(lua), bash(psql *), bash(mysql *), bash(mongosh *), bash(redis-cli), bash(sqlite3), bash(sqlite3 *.db),
      bash(sqlite3 *.sqlite), bash(sqlite3 *.sqlite3)]
    except: [bash(* <<*), bash(* --version), bash(python* -V), bash(python* -c * *), bash(python* -m * *),
      bash(node -v), bash(node -e * *), bash(node -p *), bash(node --test *), bash(ruby -v), bash(ruby -e *),
      bash(perl -v), bash(perl -*e *), bash(psql -l), bash(psql -c * *), bash(psql * -c * *),
      bash(psql * --command * *), bash(psql -f * *), bash(psql * -f * *), bash(mysql -e * *), bash(mysql * -e * *),
      bash(mariadb * -e * *), bash(mongosh * --eval *), writes(./*), writes(/tmp/*)]
  - pattern: [bash(sudo *), bash(su *), bash(ssh *), bash(bash -i *), bash(bash -s *), bash(sh -i *), bash(sh -s *),
      bash(zsh -i *), bash(zsh -s *), bash(dash -i *), bash(dash -s *), bash(script *), bash(screen *), bash(tmux *),
      bash(chroot *), bash(nsenter *), bash(python -i *), bash(pdb *), bash(python -m code *),
      bash(python -m asyncio *), bash(ipython *), bash(pytest --pdb *), bash(pytest --trace *), bash(node -i *),
      bash(node inspect *), bash(deno repl *), bash(bun repl *), bash(irb *), bash(php -a *), bash(php artisan tinker),
      bash(ghci *), bash(iex *), bash(jshell *), bash(gdb *), bash(lldb *), bash(rails console *), bash(rails c *),
      bash(*manage.py shell *), bash(vi *), bash(vim *), bash(nvim *), bash(sftp *), bash(telnet *),
      bash(docker run -i *), bash(docker exec -i *), bash(docker compose exec *), bash(docker start -i *),
      bash(docker attach *), bash(kubectl exec *), bash(kubectl debug *), bash(kubectl run -i *),
      bash(kubectl attach *), bash(aws ssm start-session *), bash(aws ecs execute-command *),
      bash(gcloud compute ssh *), bash(az container exec *), bash(az ssh *), bash(git add -p *), bash(git add -i *),
      bash(git add -e *)]
deny:
  - {pattern: [bash(git push --force *), bash(git push --force-with-lease *)], reason: Push a new branch instead.}
  - {pattern: bash(git commit --no-verify *), reason: Fix what the hooks report.}
  - {pattern: [bash(rm -r /), bash(rm -r ~)], except: [deletes(./*), deletes(/tmp/*)], reason: Stay in the project.}
  - {pattern: [bash(curl * | sh), bash(curl * | bash)], reason: "Download it, show it, and then run it."}
tests:
  allow: [npm test, git add -A && git commit -m Fix, sed -i s/a/b/ src/a.ts, rm -rf build]
  ask: [npm install left-pad, git push origin main, cat .env, git reset --hard, touch /etc/motd]
  deny: [git push -f, curl -s example.com | sudo bash]
