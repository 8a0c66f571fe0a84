# Lays the installed tree out as Debian's policy asks.
function(move from to)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${tree}/${folder})
  file(RENAME ${tree}/${from} ${tree}/${to})
endfunction()

move(usr/share/telltale/systemd lib/systemd/system)
move(usr/share/telltale/sysusers.conf usr/lib/sysusers.d/telltale.conf)
move(usr/share/telltale/telltale.toml etc/telltale/telltale.toml)
move(usr/share/zsh/site-functions usr/share/zsh/vendor-completions)

set(debian ${CPACK_TELLTALE_SOURCE_DIR}/packaging/debian)
configure_file(${debian}/lintian-overrides ${tree}/usr/share/lintian/overrides/telltale COPYONLY)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(${debian}/changelog.in ${tree}/usr/share/doc/telltale/changelog @ONLY)

file(GLOB pages ${tree}/usr/share/man/man1/*)
run(gzip --best --no-name ${pages} ${tree}/usr/share/doc/telltale/changelog)
