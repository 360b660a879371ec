#!/bin/sh
# The `rollaudit` hook of .pre-commit-hooks.yaml. It runs in the user's repository, and on first use
# builds the program in pre-commit's clone of this one. It installs nothing.
set -eu
clone=$(cd "$(dirname "$0")/.." && pwd)

if [ ! -x "$clone/build/rollaudit" ]; then
    make -s -C "$clone" -j "$(getconf _NPROCESSORS_ONLN)" build/rollaudit || {
        echo "rollaudit did not build; this installs what it needs: $clone/bootstrap build" >&2
        exit 2
    }
fi
# Where `./bootstrap tools render` puts kustomize and helm, for a machine that has none.
PATH=$PATH:$clone/build/renderers/bin
exec "$clone/build/rollaudit" lint "$@"
