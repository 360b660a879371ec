#!/bin/sh
# usage: make-krew.sh VERSION ARCHIVE
# Prints the krew manifest for an archive that holds the static binary. `make dist-krew` calls it.
set -eu
version=$1 archive=$2

# The default is a placeholder, under a domain that cannot exist.
folder=${DOWNLOAD_URL:-https://placeholder.invalid/rollaudit/v$version}

case $(uname -m) in
x86_64) architecture=amd64 ;;
aarch64) architecture=arm64 ;;
*) architecture=$(uname -m) ;;
esac

cat <<YAML
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: rollaudit
spec:
  version: v$version
  shortDescription: Audit rollouts, and gate changes to manifests
  description: |
    Reads audit logs, dumps, events and manifests, rebuilds what each workload
    and its pods did, and checks that against the promises of a rollout.
  platforms:
    - selector:
        matchLabels: {os: linux, arch: $architecture}
      uri: ${folder%/}/${archive##*/}
      sha256: "$(sha256sum <"$archive" | cut -d ' ' -f 1)"
      bin: kubectl-rollaudit
YAML
