# shellcheck shell=bash

# inside ROOT COMMAND...: bubblewrap refuses to work in a chroot, so the root is pivoted.
inside() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    unshare --mount --pid --fork sh -ec '
        mount --bind "$0" "$0" && cd "$0"
        mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
        pivot_root . mnt && umount --lazy /mnt
        exec env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"' "$@"
}
