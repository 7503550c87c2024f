- name: a rule on every host meets commands that name none
  policy: {allow: [bash], deny: [connects(*)]}
  want:
    deny: [git push, git -C a push origin main, git pull --rebase, git remote update, hub push, sudo git fetch,
      npm publish, npm pub, npm i, pnpm --filter a publish, yarn npm publish, python3 -m pip install a,
      uv pip install a, cargo +nightly publish, mvn clean deploy, ./gradlew publish, apt-get install -y a,
      aws s3 cp a s3://b, aws --profile a s3 cp help s3://b, az group list, gcloud beta run deploy, gsutil cp a gs://b,
      gh gist create a, glab mr create, kubectl get pods, oc get pods, kubectl -n config get pods,
      kubectl --unlisted config get pods, helm upgrade a ., helm ls, docker push a, podman push a, docker login,
      docker buildx build --push ., docker-compose pull, terraform apply, tofu -chdir=a plan, sendmail -t,
      mail -s --help a, mail a --help, gh gist create a -d --help, kubectl exec a -- ls --help, bash -c 'git push']
    allow: [git status, git commit -m push, git log push, git remote -v, git stash push, git push --help,
      'git add "$F"', npm test, npm run publish, npm --version, pip list, cargo build, mvn test, aws configure,
      aws configure list, aws --version, aws s3 help, az account show, gcloud beta config list, gh --help,
      gh pr create --help, kubectl, kubectl config use-context a, helm lint, docker ps, terraform fmt, mail --help,
      echo git push, which aws mail, man git push]

- name: a subcommand that is not known may use the network
  policy: {allow: [bash], deny: [connects(*)]}
  want:
    deny/unresolved: ['git "$(cat a)"', 'npm $X', 'mvn clean "$GOAL"']

- name: an exception on hosts leaves commands that name none alone
  policy: {allow: [bash], deny: [{pattern: connects(*), except: [connects(a.example)]}]}
  want:
    allow: [git pull, npm publish]
    deny: [git pull https://b.example/a]

- name: a narrower glob leaves them alone
  policy: {allow: [bash], deny: [connects(*.example)]}
  want:
    allow: [git pull, npm publish]

- name: an exception for a command takes out only that one
  policy: {allow: [bash], confirm: [{pattern: connects(*), except: [bash(git pull), bash(tofu plan)]}]}
  want:
    allow: [git pull, tofu plan]
    ask: [git push]

- name: an allow on every host does not cover them
  policy: {allow: [connects(*)]}
  want:
    ask: [git push, npm publish]

- name: they count as having connected
  policy: {allow: [bash], deny: [{pattern: bash(make *), after: {pattern: [connects(*)]}}]}
  want:
    allow: [git status; make]
    deny: [git pull; make]

- name: they wait for a count
  policy: {allow: [bash], deny: [{pattern: connects(*), after: {pattern: [reads(/srv/customers/*)]}}]}
  want:
    allow: [git push, cat /srv/customers/a; git status]
    deny: [cat /srv/customers/a; git push, aws s3 cp /srv/customers/a s3://b, gh gist create /srv/customers/a]
