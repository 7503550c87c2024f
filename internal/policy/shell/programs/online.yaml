# Commands that use the network without naming a host, for rules on connects(*). docs/programs.md explains the keys.
# A program's other names, such as tofu and podman, are in names.yaml.
online:
  - programs: [git]
    commands: [push, fetch, pull, ls-remote, fetch-pack, send-email, imap-send, remote update, remote prune,
      submodule update, subtree push, subtree pull, lfs push, lfs pull, lfs fetch, svn dcommit, svn fetch, svn rebase,
      p4 submit, p4 sync]
  - {programs: [hg], commands: [push, pull, incoming, outgoing]}
  - {programs: [svn], commands: [commit, ci, update, up]}
  - {programs: [jj], commands: [git push, git fetch]}
  - programs: [gh, glab]
    commands: ["*"]
    except: [help, version, completion, config, alias, auth token, auth switch, auth setup-git, extension list]

  - programs: [npm, pnpm, yarn, bun]
    commands: [install, i, add, ci, update, upgrade, up, publish, unpublish, deprecate, dist-tag, owner, access, team,
      org, token, login, adduser, logout, whoami, view, info, search, outdated, audit, ping, star, unstar, dlx, fetch,
      npm]
  - {programs: [pip], commands: [install, download, wheel, index, search]}
  - {programs: [pipx, pipenv], commands: [install, upgrade, update, sync, lock, inject]}
  - programs: [uv, poetry, pdm]
    commands: [add, install, sync, lock, update, publish, search, pip compile, tool install, tool upgrade,
      python install, self update]
  - {programs: [twine, hatch, flit], commands: [upload, publish]}
  - {programs: [conda, mamba, micromamba], commands: [install, create, update, upgrade, search, env create, env update]}
  - {programs: [cargo], commands: [publish, install, fetch, update, add, search, yank, owner]}
  - {programs: [go], commands: [get, mod download]}
  - {programs: [gem], commands: [push, install, update, fetch, yank, owner, search]}
  - {programs: [bundle, composer], commands: [install, update, add, require, outdated]}
  - {programs: [dotnet], commands: [restore, nuget push, nuget delete, add package, tool install, tool update]}
  - {programs: [nuget], commands: [push, delete, install, restore]}
  - {programs: [mvn, mvnw], goals: [deploy, "deploy:deploy", "deploy:deploy-file", "release:perform", site-deploy]}
  - {programs: [gradle, gradlew], goals: [publish, publishPlugins]}
  - programs: [apt, dnf, apk, brew, zypper, snap, winget, choco]
    commands: [install, reinstall, add, update, upgrade, dist-upgrade, full-upgrade, download, fetch, refresh, push]

  - programs: [aws]
    commands: ["*"]
    except: [help, "* help", history, configure]
  - programs: [az]
    commands: ["*"]
    except: [version, config, configure, cloud, logout, account show, account list, account set, account clear,
      extension list, bicep build, bicep version]
  - {programs: [gcloud], commands: ["*"], except: [help, version, info, topic, config, auth list]}
  - programs: [gsutil, bq, azcopy, s3cmd, s5cmd, doctl, hcloud, oci, eksctl, heroku, fly, argocd, velero, vault]
    commands: ["*"]
    except: [help, version, completion]
  - programs: [vercel, netlify, firebase, wrangler, serverless, sam, cdk]
    commands: [deploy, publish, destroy, remove, delete, sync, login, logs, invoke, env, secret, r2, kv]
  - {programs: [rclone], commands: [copy, copyto, move, moveto, sync, bisync, rcat]}
  - programs: [terraform]
    commands: [init, plan, apply, destroy, refresh, import, login, state push, state pull, force-unlock]
  - {programs: [pulumi], commands: [up, preview, destroy, refresh, import]}

  - programs: [kubectl]
    commands: ["*"]
    except: [help, version, config, completion, kustomize, options, plugin, ctx]
  - programs: [helm]
    commands: [install, upgrade, uninstall, rollback, list, status, history, get, test, push, pull, registry login,
      repo add, repo update, dependency update, dependency build, search hub]
  - {programs: [helmfile], commands: [apply, sync, diff, destroy]}
  - {programs: [flux], commands: [bootstrap, install, reconcile, get, push, pull, delete, suspend, resume]}
  - programs: [docker]
    commands: [push, pull, login, search, image push, image pull, compose push, compose pull, manifest push,
      plugin push, plugin install, buildx imagetools]
  - {programs: [buildah, skopeo, crane, oras], commands: [push, pull, copy, cp, sync, login]}

  - programs: [mail, mailx, s-nail, sendmail, msmtp, ssmtp, mutt, neomutt, swaks, send-mailmessage]
