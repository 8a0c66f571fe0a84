# The Debian package has its parts in their places, and the tarball needs only the system's runtime.
. "$source/tests/install/common.sh"

cpack --config "$build/CPackConfig.cmake" -B "$PWD" -D CPACK_PACKAGE_CONTACT="test <test@localhost>" \
  -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip

dpkg-deb --raw-extract telltale_*.deb deb
expect '^Depends:.*libc6 \(>= ' cat deb/DEBIAN/control
for path in $(<deb/DEBIAN/conffiles) /lib/systemd/system/telltale.service \
  /usr/share/man/man1/telltale-scan.1.gz /usr/share/zsh/vendor-completions/_telltale; do
  [[ -s deb$path ]] || fail "the package lacks $path"
done
expect "^u $(sed -n 's/^User=//p' deb/lib/systemd/system/telltale.service) " cat deb/usr/lib/sysusers.d/*
expect_no 'not stripped' file deb/usr/bin/telltale
expect_verdicts deb/usr/bin/telltale

mkdir tarball
tar -xzf telltale-*.tar.gz -C tarball --strip-components=1
loaded=$(ldd tarball/bin/telltale tarball/lib/libtelltale.so tarball/lib/telltale/* | grep '=>')
from_system=$(grep -Ev "=> $PWD/tarball/|lib(c|m|resolv|gcc_s|stdc\+\+)\.so" <<<"$loaded" || true)
[[ -z $from_system ]] || fail "the tarball lacks: $from_system"
expect_verdicts tarball/bin/telltale
