#!/bin/sh
# Installs or upgrades a table or a server, from an unpacked release or from a checkout.
set -eu

usage="Usage: sudo systemd/install.sh [--no-kiosk] [--gpio rpi-gpio|rpi-lgpio] [--server] [--restore BACKUP]"
source=$(cd "$(dirname "$0")/.." && pwd -P)
home=/opt/uth-table
etc=/etc/uth-table
kiosk=yes server='' gpio='' backup='' running=''

refuse() { echo "$*" >&2; exit 1; }
as_uth() { runuser -u uth -- "$release/bin/uth" "$@"; }
is_set() { grep -Eqs "^[^#]*\b$1 *=" "${backup:-$etc}"/settings/*.toml $etc/*.toml; }
had() { ls -d "$home"/venv/lib/python3*/site-packages/"$1"-*.dist-info >/dev/null 2>&1; }

read_options() {
    while [ $# -gt 0 ]; do
        case "$1 ${2:-}" in
            "--no-kiosk "*) kiosk= ;;
            "--server "*) server=yes ;;
            "--gpio rpi-gpio" | "--gpio rpi-lgpio") gpio=$2; shift ;;
            "--restore "?*) backup=$(realpath -- "$2"); shift ;;
            *) echo "$usage" >&2; exit 2 ;;
        esac
        shift
    done
    # An option that is forgotten at an upgrade must not take a library away.
    if [ -e $etc/jackpot.toml ] || [ -e "$backup/settings/jackpot.toml" ]; then server=yes; fi
    if [ -z "$gpio" ] && had rpi_lgpio; then gpio=rpi-lgpio; fi
    if [ -z "$gpio" ] && { had rpi_gpio || had RPi.GPIO; }; then gpio=rpi-gpio; fi
}

check_what_is_given() {
    [ "$(id -u)" = 0 ] || { echo "$usage" >&2; exit 2; }
    [ "$(getconf LONG_BIT)" = 64 ] ||
        refuse "This is a 32-bit system, and the table needs a 64-bit one. Write 64-bit Raspberry Pi OS to the card."
    [ ! -d "$source/wheels" ] || (cd "$source" && sha256sum --check --quiet SHA256SUMS) ||
        refuse "This release is damaged. Copy it again."
    [ -n "$backup" ] || return 0
    (cd "$backup" && sha256sum --check --quiet settings.sha256) ||
        refuse "$backup is damaged, or holds no settings. Use another, or put its data back with \`uth restore\`."
    program=table
    [ ! -e "$backup/settings/jackpot.toml" ] || program=jackpot
    ! ls /var/lib/uth-$program/*.db >/dev/null 2>&1 ||
        refuse "This machine has data of its own. --restore is for a blank one; use \`uth restore --replace\` here."
}

# apt is asked only for what is missing, so a machine that has it all needs no network.
install_packages() {
    # Without polkitd, logind refuses cage its screen.
    packages="passwd python3-venv libusb-1.0-0 ${kiosk:+cage chromium curl libpam-systemd polkitd xwayland}"
    [ "$gpio" != rpi-gpio ] || packages="$packages gcc python3-dev"
    # lgpio has a wheel for Debian 12's Python, and none for Debian 13's.
    if [ "$gpio" = rpi-lgpio ] && python3 -c 'import sys; sys.exit(sys.version_info < (3, 13))'; then
        packages="$packages gcc python3-dev swig liblgpio-dev"
    fi
    ! is_set copy_to || packages="$packages rsync openssh-client"
    ! is_set printer || packages="$packages cups"
    ! is_set database || packages="$packages postgresql-client"
    missing=
    for package in $packages; do
        dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    # shellcheck disable=SC2086
    { apt-get update && apt-get install -y $missing; } || refuse "apt could not install$missing. Nothing was changed."
}

make_users_and_folders() {
    for group in dialout gpio plugdev; do
        getent group $group >/dev/null || groupadd --system $group
    done
    id uth >/dev/null 2>&1 || useradd --system --home-dir /var/lib/uth-table --shell /usr/sbin/nologin uth
    usermod --append --groups dialout,gpio,plugdev uth
    for name in table ${server:+jackpot}; do
        for folder in "/var/lib/uth-$name" "/var/backups/uth-$name"; do
            [ -d "$folder" ] || install -d -o uth -g uth -m 0700 "$folder"
        done
    done
    if [ -n "$kiosk" ]; then
        id uth-kiosk >/dev/null 2>&1 || useradd --system --home-dir /run/uth-kiosk --shell /usr/sbin/nologin uth-kiosk
        usermod --append --groups audio,video uth-kiosk
    fi
    mkdir -p $home $etc
}

build_beside_the_running_release() {
    release=$(mktemp -d "$home/release-XXXXXX")
    trap 'rm -rf "$release"' EXIT
    trap 'exit 1' HUP INT TERM
    chmod 755 "$release"
    python3 -m venv "$release"
    extras="gpiod,odds,usb${server:+,postgres}${gpio:+,$gpio}"
    if [ -d "$source/wheels" ]; then
        "$release/bin/pip" install --quiet --no-index --find-links "$source/wheels" "uth-table[$extras]"
    else
        "$release/bin/pip" install --quiet "${source}[$extras]"
    fi
    version=$("$release/bin/uth" --version)
    [ -z "$old" ] || dpkg --compare-versions "$version" ge "$("$old/bin/uth" --version)" ||
        refuse "Release $version is older than the installed one, whose data it may not read. Nothing was changed."
}

lay_out_settings() {
    if [ -n "$backup" ]; then
        cp -R --no-preserve=mode "$backup/settings/." $etc
        # A file that was private stays so.
        (cd "$backup/settings" && find . -type f ! -perm -o=r -exec chmod 0640 $etc/{} \; -exec chgrp uth $etc/{} \;)
        [ ! -d "$backup/elsewhere" ] || echo "The settings also name the files in $backup/elsewhere. Put each in its place."
    fi
    [ -e $etc/table.toml ] || install -m 0644 "$source/config/tables/reference.toml" $etc/table.toml
    [ -z "$server" ] || [ -e $etc/jackpot.toml ] || install -g uth -m 0640 "$source/config/jackpot.toml" $etc/
    for name in table ${server:+jackpot}; do "$release/bin/uth" check "$etc/$name.toml"; done
}

restore_the_data() {
    kept=/var/backups/uth-$program/$(basename "$backup")
    [ -e "$kept" ] || cp -R "$backup" "$kept"
    chown -R uth: "$kept"
    [ -e "$kept/database.dump" ] || as_uth restore "$kept" --data "/var/lib/uth-$program"
}

# Until this returns, the old release runs on, and nothing has written to its data.
stop_between_rounds() {
    for name in ${server:+jackpot} table; do
        as_uth prepare-upgrade --config "$etc/$name.toml" || refuse "Nothing was changed, and the old release runs on."
    done
    for unit in uth-table.service uth-jackpot.service; do
        case $(systemctl is-active $unit) in
            active | activating) running="$unit $running"; systemctl stop $unit ;;
        esac
    done
}

switch_over() {
    trap - EXIT
    ln -sfn "$release" $home/venv.new
    mv -T $home/venv.new $home/venv
    ln -sfn $home/venv/bin/uth /usr/local/bin/uth
    [ -z "$old" ] || ln -sfn "$old" $home/previous
    install -m 0644 "$source"/systemd/*.service "$source"/systemd/*.timer /etc/systemd/system/
    install -D -m 0644 -t /etc/udev/rules.d "$source/systemd/70-uth-table.rules"
    "$release/bin/uth" wiring --udev --config $etc/table.toml > /etc/udev/rules.d/71-uth-reader.rules
    install -D -m 0644 -t /etc/systemd/journald.conf.d "$source/systemd/90-uth-table.conf"
    install -D -m 0644 "$source/systemd/chromium-policy.json" /etc/chromium/policies/managed/uth-table.json
    install -m 0755 "$source/systemd/kiosk.sh" $home/
    systemctl daemon-reload
    for unit in $running; do
        systemctl start "$unit" || refuse "$unit does not start on release $version. Read \`journalctl -u $unit\`."
    done
}

finish() {
    # udev is not running while a card's image is being prepared.
    if [ -S /run/udev/control ]; then
        udevadm control --reload
        udevadm trigger
    fi
    systemctl try-restart systemd-journald uth-kiosk.service
    for timer in uth-backup.timer ${server:+uth-jackpot-backup.timer}; do
        systemctl enable "$timer"
        systemctl start "$timer"
    done
    find $home -maxdepth 1 -name 'release-*' ! -path "$release" ! -path "${old:-$release}" -exec rm -rf {} +
}

read_options "$@"
check_what_is_given
cd /
umask 022
old=$(readlink -e $home/venv || true)
install_packages
make_users_and_folders
build_beside_the_running_release
lay_out_settings
if [ -n "$backup" ]; then restore_the_data; elif [ -n "$old" ]; then stop_between_rounds; fi
switch_over
finish
# A first start seeds the pools and fixes the currency, so that is left to the technician.
if [ -n "$backup" ]; then
    systemctl enable --now "uth-$program.service"
    if [ -n "$kiosk" ] && [ $program = table ]; then systemctl enable --now uth-kiosk.service; fi
    echo "Restored, on release $version."
elif [ -n "$old" ]; then
    echo "Upgraded. This is release $version, and the one before is kept in $home/previous."
else
    echo "Installed release $version. Set it up with \`sudo uth init${server:+ --server}\`, as docs/install.md says."
fi
