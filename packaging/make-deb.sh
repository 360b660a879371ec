#!/bin/sh
# usage: make-deb.sh VERSION WORK OUT
# Packs what `make install` put in WORK/root as a .deb in the folder OUT. `make dist-deb` calls it.
set -eu
umask 022
version=$1 work=$2 out=$3
root=$work/root
documents=$root/usr/share/doc/rollaudit

# dpkg requires a maintainer. The default is a placeholder, under a domain that cannot exist.
maintainer=${DEB_MAINTAINER:-rollaudit maintainers <maintainers@placeholder.invalid>}

# dpkg-shlibdeps works only beside a debian/control, which may be empty.
library_dependencies() (
    cd "$work"
    mkdir -p debian
    : >debian/control
    dpkg-shlibdeps -O root/usr/bin/rollaudit
)

mkdir -p "$root/DEBIAN" "$documents" "$out"
gzip -9n "$root/usr/share/man/man1/rollaudit.1"
ln -s rollaudit.1.gz "$root/usr/share/man/man1/kubectl-rollaudit.1.gz"
cat >"$documents/copyright" <<'TEXT'
rollaudit is under the Apache License, version 2.0.
Its text is in /usr/share/common-licenses/Apache-2.0.
TEXT

libraries=$(library_dependencies)
cat >"$root/DEBIAN/control" <<TEXT
Package: rollaudit
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, tzdata
Recommends: git
Section: admin
Priority: optional
Description: offline auditor of Kubernetes rollouts
 Reads audit logs, dumps, events and manifests, rebuilds what each workload
 and its pods did, and checks that against the promises of a rollout.
TEXT
(cd "$root" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)

# xz, since Ubuntu's dpkg would choose zstd, which older ones cannot read.
dpkg-deb --root-owner-group -Zxz --build "$root" "$out"
