#!/bin/bash
# installer.sh bookworm|trixie: runs the installer in a fresh Debian root of that release.
# shellcheck source=tests/rig/common.sh
source "$(dirname "$0")/common.sh"

# Empty packages stand in for the two that only Raspberry Pi's archive has.
make_root() {
    mmdebstrap --variant=apt --dpkgopt=force-unsafe-io --skip=cleanup/apt/lists \
        --include=ca-certificates,iproute2,python3,systemd "$1" "$2" || return
    for name in python3-picamera2 python3-lgpio; do
        mkdir -p "$WORK/$name/DEBIAN"
        printf '%s\n' "Package: $name" "Version: 99" "Architecture: all" "Maintainer: Tableside" \
            "Description: stand-in" >"$WORK/$name/DEBIAN/control"
        dpkg-deb --build "$WORK/$name" "$2/tmp/$name.deb" || return
        chroot "$2" dpkg --install "/tmp/$name.deb" || return
    done
}

build_once "installer-$1" make_root "$1"
pi=$WORK/root
cp -a "$ROOT" "$pi"
mkdir "$pi/source"
git -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
    tar -C "$CHECKOUT" --null --ignore-failed-read -cT - | tar -C "$pi/source" -x
install "$CHECKOUT/tests/rig/systemctl.py" "$pi/usr/local/bin/systemctl"
# With no systemd running, packages must not start their daemons themselves.
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$pi/usr/sbin/policy-rc.d"
# Reach the package archives as this computer does.
cp /etc/resolv.conf "$pi/etc/resolv.conf"
cp /etc/ssl/certs/ca-certificates.crt "$pi/etc/ssl/certs/"

timeout 500 unshare --pid --kill-child --mount-proc --root "$pi" \
    /usr/bin/env -u PIP_FIND_LINKS -u SUDO_USER -u TMPDIR HOME=/root \
    LANG=C.UTF-8 PATH=/usr/local/bin:/usr/bin:/usr/sbin \
    bash /source/tests/rig/installer_check.sh "$1"
