#!/bin/sh
# usage: dist.sh BUILD VERSION
# Takes each way of getting rollaudit to a working program outside the checkout. It changes nothing
# outside its scratch folder. The cases that clone see the last commit, and not later edits.
set -eu
. tests/scripts/harness.sh
BUILD=$1 VERSION=$2
DIST=$(realpath "$BUILD/dist")
STATIC=$DIST/rollaudit-$VERSION-linux-$(uname -m)
INCIDENT=$ROOT/fixtures/recordings/no-probe-outage
MANIFEST=$ROOT/docs/examples/zero-downtime.yaml

# The builds here are a user's own, and show only that building works.
unset MAKEFLAGS MFLAGS MAKELEVEL
export CFLAGS=-O0

audits_the_incident() {
    exits 1 "$@" check - <"$INCIDENT/audit.jsonl.gz"
    printed 'error\[outage\]'
}

is_hardened() {
    exits 0 readelf --wide --file-header --program-headers --dynamic "$1"
    printed 'Type: *DYN'
    printed GNU_RELRO
    printed BIND_NOW
    printed 'GNU_STACK.* RW '
}

# Anyone but root needs a user namespace for it.
in_chroot() {
    if [ "$(id -u)" -eq 0 ]; then
        chroot "$@"
    else
        PATH=$PATH:/usr/sbin unshare --map-root-user chroot "$@"
    fi
}

# A repository of manifests. Only those in "bad ones" have a finding.
make_users_repository() {
    git init -q .
    mkdir good 'bad ones'
    cp "$MANIFEST" good/
    cp "$INCIDENT/manifest.yaml" 'bad ones/'
    git add .
}

install_and_uninstall() {
    stage="$PWD/a stage"
    prefix=$stage/opt/tools
    make -s -C "$ROOT" BUILD="$BUILD" DESTDIR="$stage" PREFIX=/opt/tools install
    audits_the_incident "$prefix/bin/rollaudit"
    audits_the_incident "$prefix/bin/kubectl-rollaudit"
    grep -q '^\.TH' "$prefix/share/man/man1/rollaudit.1"
    grep -q '^complete .*rollaudit' "$prefix/share/bash-completion/completions/rollaudit"
    grep -q '^#compdef' "$prefix/share/zsh/site-functions/_rollaudit"
    grep -q '^complete -c rollaudit' "$prefix/share/fish/vendor_completions.d/rollaudit.fish"
    diff -r "$ROOT/schemas" "$prefix/share/rollaudit/schemas"

    touch "$prefix/bin/other"
    make -s -C "$ROOT" BUILD="$BUILD" DESTDIR="$stage" PREFIX=/opt/tools uninstall
    left=$(find "$stage" ! -type d -o -name rollaudit)
    [ "$left" = "$prefix/bin/other" ] || fail "uninstall left: $left"
}

checksums() {
    exits 0 env -C "$DIST" sha256sum --check SHA256SUMS
    [ "$(grep -c OK out)" -eq 4 ]
}

source_archive() {
    tar -xf "$DIST/rollaudit-$VERSION.tar.gz"
    make -s -C "rollaudit-$VERSION" -j "$(nproc)" PREFIX="$PWD/prefix" install
    rm -r "rollaudit-$VERSION"
    audits_the_incident prefix/bin/rollaudit
}

debian_package() {
    package=$DIST/rollaudit_${VERSION}_$(dpkg --print-architecture).deb
    exits 0 env LC_ALL=C apt-get install --simulate --reinstall --allow-downgrades "$package"
    printed '^Inst rollaudit'
    exits 0 dpkg-deb --field "$package" Depends
    for dependency in libarchive libjansson libpcre2 libyaml tzdata; do printed $dependency; done

    dpkg-deb --extract "$package" root
    audits_the_incident root/usr/bin/kubectl-rollaudit
    is_hardened root/usr/bin/rollaudit
    exits 0 readelf --wide --dyn-syms root/usr/bin/rollaudit
    printed __stack_chk_fail
    printed printf_chk
}

static_binary_in_an_empty_chroot() {
    mkdir root
    cp "$STATIC" root/rollaudit
    audits_the_incident in_chroot root /rollaudit
    is_hardened root/rollaudit
    for compressor in xz zstd bzip2; do
        tar -c -C "$INCIDENT" audit.jsonl.gz | $compressor | exits 1 in_chroot root /rollaudit check -
        printed 'error\[outage\]'
    done
}

krew_plugin() {
    grep -q "sha256: \"$(sha256sum <"$STATIC.tar.gz" | cut -d ' ' -f 1)\"" "$DIST/rollaudit.yaml"
    grep -q "uri: .*/${STATIC##*/}.tar.gz" "$DIST/rollaudit.yaml"
    tar -xf "$STATIC.tar.gz"
    [ -s LICENSE ]
    exits 0 "./$(sed -n 's/ *bin: //p' "$DIST/rollaudit.yaml")" --help
    printed '^Usage: kubectl rollaudit'
}

git_clone() {
    git -c advice.detachedHead=false clone -q "file://$ROOT" "$SCRATCH/clone"
    make -s -C "$SCRATCH/clone" -j "$(nproc)"
    audits_the_incident "$SCRATCH/clone/build/rollaudit"
}

# In the clone of the case above. Installers that do nothing keep the system as it is.
github_action() {
    action=$SCRATCH/clone/packaging/github-action.sh
    make_users_repository
    mkdir inert
    for command in apt-get micromamba sudo; do ln -s /bin/true inert/$command; done
    PATH=$PWD/inert:$PATH
    export RUNNER_TEMP="$SCRATCH/runner" GITHUB_PATH=path GITHUB_STEP_SUMMARY=summary
    exits 0 "$action"
    audits_the_incident "$(cat path)/rollaudit"
    exits 0 env INPUT_PATHS=good "$action"

    INPUT_PATHS=$(printf 'good\nbad ones')
    export INPUT_PATHS
    exits 1 "$action"
    printed '^::warning file=bad ones/manifest.yaml,line=.*readiness-probe-missing'
    grep -q readiness-probe-missing summary
    exits 0 env INPUT_FAIL_ON=error "$action"
    exits 2 env INPUT_BASELINE=absent.json "$action"
    exits 2 env INPUT_AGAINST=absent.yaml "$action"

    git -c user.name=test -c user.email=test@example.com commit -qm first
    exits 0 env INPUT_PATHS='bad ones' INPUT_AGAINST_REF=HEAD INPUT_ONLY_NEW=true "$action"
    grep -q '^## Plan: .* keeps its pods' summary
}

# run_hook STATUS ID FOLDER
run_hook() {
    cat >"$SCRATCH/hooks.yaml" <<YAML
repos:
  - repo: file://$ROOT
    rev: "$(git -C "$ROOT" rev-parse HEAD)"
    hooks: [{id: $2, args: [$3]}]
YAML
    exits "$1" pre-commit run --config "$SCRATCH/hooks.yaml" --all-files
}

pre_commit_hooks() {
    make_users_repository
    export PRE_COMMIT_HOME="$SCRATCH/pre-commit" PATH="${DIST%/*}:$PATH"
    for hook in rollaudit rollaudit-system; do
        run_hook 0 $hook good
        printed Passed
        run_hook 1 $hook 'bad ones'
        printed readiness-probe-missing
    done
}

run_cases install_and_uninstall checksums source_archive debian_package \
    static_binary_in_an_empty_chroot krew_plugin git_clone github_action pre_commit_hooks
