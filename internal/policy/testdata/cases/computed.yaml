- name: a computed word may be a risky flag
  policy:
    allow: [bash(find *), bash(git log *), bash(git merge-base *), bash(git rev-parse *), bash(git branch *), bash(kubectl get *),
      bash(kubectl logs *), bash(sed -n *), bash(rg *), bash(ls *), bash(mktemp *), bash(dirname *), bash(date *), bash(awk *),
      bash(cat *), bash(sort *), bash(git commit -m *), bash(grep -rl *), bash(ssh *)]
  want:
    ask:
      - find . $(echo -DELETE | tr A-Z a-z)
      - find . "$(cat a)"
      - find . `cat a`
      - find . ./$(cat a)
      - find . -name $(cat a)
      - find . -$(cat a)
      - find . "$(cat a)"/b
      - find . -- "$(cat a)"
      - find . "$(pwd)$(cat a)"
      - find . $(ls)
      - echo -DELETE | tr A-Z a-z | xargs find .
      - cat a | xargs -I{} find . {}
      - cat a | while read -r f; do find . "$f"; done
      - read -r f < a; find . $f
      - x=$(cat a); find . "$x"
      - x=($(cat a)); find . "${x[@]}"
      - set -- $(cat a); find . "$1"
      - f() { find . "$1"; }; f "$(cat a)"
      - for x in $(cat a); do find . "$x"; done
      - printf -v x -- -%s delete; find . $x
      - x=a-delete; find . "${x#a}"
      - x=-DELETE; find . "${x,,}"
      - x=-delete.a; find . "${x%.a}"
      - declare -l x=-DELETE; find . $x
      - bash -c 'find . $0' -delete
      - find . ${UNSET}-delete
      - find . -${UNSET}delete
      - find . -exec echo "$(cat a)" -delete -exec echo \;
      - git log "$(echo --OUTPUT=a | tr A-Z a-z)"
      - git log --first-parent "$(cat a)"
      - git log --since=$(cat a)
      - rg --ignore-file -- "$(cat a)" b
      - rg --ignore-file -- --pre=a b
      - sed -n 1p "$(cat a)"
      - sort "$(cat a)"
      - ssh "$(cat a)" uptime
      - git commit -m $(cat a)
      - kubectl get pods -n $(cat a)
      - kubectl get pods | grep "$(cat a)"
      # Each of these makes a producer print something else than its names.
      - find . $(find . -printf -delete)
      - find . $(find . -exec echo -delete \;)
      - find . $(find . -newer ' -delete ' 2>&1)
      - find . -newer ' -delete ' |& xargs find .
      - find . $({ find . -newer ' -delete '; } 2>&1)
      - find . $(pwd; cat a)
      - find . $(pwd > >(cat a))
      - find . $(find >(cat a))
      - find . $(pwd | tr / -)
      - find . $(pwd | cut -c5-)
      - find . $(find . | cut -d/ -f2)
      - find . $(kubectl get pods -o name | sed 's|pod/a||')
      - find . $(pwd | tail -c 8)
      - find . $(pwd | grep -o -e '-.*')
      - find . $(pwd | sed s/.*/-delete/)
      - find . $(pwd | awk '{print "-delete"}')
      - find . $(pwd | cat - a)
      - find . $(git rev-parse -delete)
      - find . $(git rev-parse 'a -delete')
      - find . $(git log --format=-delete)
      - find . $(git log --format=%H -p)
      - find . $(git branch --format=-delete)
      - find . $(kubectl get pods -o name -o jsonpath=-delete)
      - find . $(mktemp -u -- -deleteXXX)
      - git log $(mktemp -u -p --output=a)
      - find . $(dirname -- -delete/a)
      - find . $(dirname 'a -delete/b')
      - find . $(date +-delete)
      - find . $(date +%Y%n-delete)
      - pwd() { cat a; }; find . $(pwd)
      - echo "'-delete'" | xargs find .
      - pwd | xargs -d a find .
      - pwd | { IFS=a read -r x y; find . "$y"; }
      - pwd | while read -r f; do find . "$f"; read -n 3 x; done
      - pwd | { head -c 3; read -r f; find . "$f"; }
    allow:
      - find "$(pwd)" -name a
      - find $(pwd) -name a
      - find "$PWD/$(cat a)" "./$(cat a)" "$DIR" $DIR
      - find . -name "$(cat a)"
      - find "$(cd "$(dirname "$0")" && pwd)" -type f
      - find "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"
      - d=$(mktemp -d); find "$d"
      - find . -name '*.go' | xargs sed -n 1p
      - find . -name '*.go' -print0 | sort -z | xargs -0 rg a
      - find . -name '*.go' -exec sed -n 1p {} +
      - find . -exec rg -e "$(cat a)" {} \;
      - find . -type f | while IFS= read -r f; do sed -n 1p "$f"; done
      - while read -r f; do sed -n 1p "$f" | head; done < <(find . -type f)
      - grep -rl a src | xargs sed -n 1p
      - for f in *.txt; do sed -n 1p "$f" "${f%.txt}.md"; done
      - cat a | xargs sed -n 1p --
      - cat $(cat a)
      - git log "$(git merge-base a b)"
      - git log $(git merge-base a b)..HEAD
      - git log "$(git branch --show-current)"
      - git log -n $((N + 1)) -$N
      - git log --since="$(cat a)" --grep "$(cat b)"
      - git log -- "$(echo A | tr A-Z a-z)"
      - git log "v$(cat a)"
      - git log $(git log -1 --format=%H)
      - git commit -m "$(cat a)"
      - kubectl logs "$(kubectl get pods -o name | head -1)"
      - kubectl logs $(kubectl get pods -o jsonpath='{.items[0].metadata.name}')
      - kubectl get pods -o name | grep web | awk '{print $1}' | xargs -n 1 kubectl logs
      - for p in $(kubectl get pods -o name); do kubectl logs $p; done
      - pods=$(kubectl get pods -o name); echo "$pods" | while read p; do kubectl logs "$p"; done
      - kubectl logs $POD "$APP-web" -n $NS
      - echo a b | xargs kubectl logs
      - kubectl get pods -o name | cut -d/ -f2 | xargs kubectl logs
      - kubectl get pods -o name | sed -n 's|pod/||' | tr '\n' ' ' | xargs kubectl logs

- name: a computed word is no read
  mode: ReadOnly
  policy: {allow: [bash]}
  want:
    deny/mode: ['find . $(echo -DELETE | tr A-Z a-z)', 'git log $(cat a)', 'cat a | xargs sort', 'git branch --list "$(cat a)"']
    allow: ['find "$(pwd)"', 'cat $(cat a)', 'ls | xargs wc -l', 'git log -- $(cat a)']

- name: an unknown word may be a denied flag
  policy: {allow: [bash], deny: [bash(rm -rf *), bash(git push --force *), bash(kill -9 *), bash(aws s3 rm *), bash(kubectl delete *)]}
  want:
    deny:
      - rm $FLAGS a
      - rm $f
      - rm "${args[@]}"
      - rm "$a" "$b"
      - rm -r "$a" b
      - rm "$(printf %s -rf)" a
      - rm *
      - cat a | xargs rm
      - git push "$X"
      - rm -r $(true)-f a
      - kubectl "-$(cat a)" prod delete pod a
      - git "$(cat a)" -uf
      - git $(true) push --forc
      - kubectl "$(cat a)/b" delete pod a
      - git push origin main $(cat opts)
      - git push -o $X origin
      - kill $((-9)) 1
      - aws "$X" s3 rm a
      - kubectl -n $(cat a) pod b
    allow:
      - rm -- "$a" $b
      - rm "./$a" "out/$b"
      - rm "$f"
      - rm -f "$dir/a" "$name.tmp"
      - rm $HOME/a $TMPDIR/b
      - rm *.log [0-9]* build/*
      - for f in *; do rm "$f"; done
      - t=$(mktemp); rm "$t" a
      - find . -name '*.o' | xargs rm
      - find . -name '*.o' -exec rm {} +
      - git push -u origin "$(git branch --show-current)"
      - git push origin "HEAD:$BRANCH"
      - git push -o "$X" origin
      - git status $X
      - kill $! $$ $(pgrep -f a)
      - kubectl -n "$(cat a)" get pods
      - kubectl -n $NS get pods

- name: a confirm rule on a flag does not ask about every variable
  policy: {allow: [bash], confirm: [bash(git push --force *), bash(kubectl get -f *), bash(az * --show-values *)]}
  want:
    ask: [git push $FLAGS, kubectl get pod "$(cat a)", az vm show -g $(cat a)]
    allow: [kubectl get pod $POD -n $NS, az vm show -g $RG -n $VM]

- name: an unquoted value may expand to nothing
  policy:
    allow: [bash(kubectl get *), bash(kubectl scale *), bash(find *), bash(ls *), bash(aws ec2 describe-* *), bash(git status *)]
    deny: [bash(kubectl drain *), bash(git push --force *)]
  want:
    deny: [kubectl -n $X get drain a, git -C $X status push -f]
    ask:
      - kubectl -n $X get delete pod a
      - find . -name $X -name -delete
      - env -u $X ls reboot
      - aws --region $X ec2 --profile $Y describe-a s3 rm s3://b
    allow:
      - kubectl -n $NS get pods
      - kubectl -n $NS get events
      - kubectl scale -n $NS deploy/web --replicas $N
      - aws --region $R ec2 describe-instances --instance-ids a
      - find . -name $X -type f
      - env -u "$X" ls
