# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_tar() {
  needs tar
  tar -C "$scratch" -cf tree.tar tree
  tar -xf tree.tar
}

program_find() {
  needs find
  for _ in {1..20}; do find "$scratch" -type f -size +1 -printf "%p %s %t\n"; done
}

program_cp() {
  needs cp
  cp -r "$scratch/tree" "$scratch/noise" .
  rm -rf tree noise
}

program_rsync() {
  needs rsync
  rsync -r --ignore-times --no-whole-file "$scratch/tree" "$scratch/text" .
}

program_git() {
  needs git
  rm -rf .git
  git init --quiet
  git --work-tree="$scratch/tree" add .
  git -c user.name=example -c user.email=example@localhost commit --quiet -m "Add the tree"
  git repack -adq
}

program_grep() {
  needs grep
  grep -rciE '([a-m]+) [a-z]*(x|q)[a-z]+ \1' "$scratch/tree"
}

program_sed() {
  needs sed
  sed -E 's/([a-z]+) ([a-z]+)/\2 \1/g' "$scratch/text"
}

program_sort() {
  needs sort
  sort -k3 -k1 "$scratch/text"
}

program_dd() {
  needs dd
  dd if="$scratch/noise" of=copy bs=512 status=none
}
