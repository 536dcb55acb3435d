# make install, uninstall, dist and deb.
load mvs

# Never a build with other flags: these targets only copy the tools that are being tested.
package() {
    make -s -C "$ROOT" -o all BIN="$(dirname "$(command -v mvs-fuse)")" BUILD="$PWD/build" "$@"
}

# runs_from FOLDER: with no other tools of ours in reach.
runs_from() {
    local installed=$1/share/doc/stereopipe
    scene scene --kind plane --views 3 --size 96x72
    PATH=$1/bin:/usr/bin:/bin "$installed/examples/reconstruct.sh" scene workspace
    reconstruct scene | cmp - workspace/fused.ply
    make-clip --width 64 --height 40 --frames 2 clip
    PATH=$1/bin:/usr/bin:/bin "$installed/examples/parallel-clips.sh" clip segments
    [[ -s segments/sbs.y4m/00001.png ]]
    [[ -s $installed/formats/stream.md && -s $1/share/bash-completion/completions/mvs-fuse ]]
    compgen -G "$1/share/man/man7/stereopipe.7*"
}

@test "install honours PREFIX and DESTDIR, and uninstall removes only what it put there" {
    mkdir -p 'my root/opt/sp/bin' && touch 'my root/opt/sp/bin/other'
    package install PREFIX=/opt/sp DESTDIR="$PWD/my root"
    runs_from "$PWD/my root/opt/sp"
    package uninstall PREFIX=/opt/sp DESTDIR="$PWD/my root"
    [[ $(find 'my root' -type f) == 'my root/opt/sp/bin/other' ]]
}

@test "the Debian package holds working tools, and depends on their libraries" {
    needs dpkg-shlibdeps && needs_plain_build
    package deb PACKAGE_FOLDER="$PWD"
    [[ $(dpkg-deb --field ./*.deb Depends) =~ libavcodec.*libjpeg.*libmsgpack.*libtiff ]]
    dpkg-deb --extract ./*.deb root
    runs_from "$PWD/root/usr"
}

@test "dist holds the committed files" {
    git -C "$ROOT" rev-parse HEAD || skip "this is not a git checkout"
    package dist PACKAGE_FOLDER="$PWD"
    tar -xzf stereopipe-*.tar.gz
    make -n -C stereopipe-*/ >plan
    grep -q 'bin/mvs-fuse' plan
}
