# Every command has a page that groff sets without complaint, with every flag of its help.
. "$source/tests/install/common.sh"
telltale=$build/telltale

"$telltale" manual -o pages
for page in pages/*; do
  expect_no . groff -man -ww -Tutf8 -z "$page"
  groff -man -Tascii -P-cbou -rLL=200n "$page" >"$(basename "$page" .1)"
done
commands=$("$telltale" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
expect '^scan$' echo "$commands"
for command in $commands; do
  expect "telltale-$command\(1\)" cat telltale
  for flag in $("$telltale" "$command" --help | grep -oE '^  (-[a-zA-Z],)?--[a-z-]+' | grep -oE -- '--.*'); do
    expect "^ +(-., )?$flag\b" cat "telltale-$command"
  done
done
expect '^ +telltale scan -- make -j8$' cat telltale-scan
expect "pc,'cpu.r\*'" cat telltale-scan
expect 'use one of: scan' "$telltale" manual scna
