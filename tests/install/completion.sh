# Each shell, given the script, offers commands, flags, their values and files.
. "$source/tests/install/common.sh"
export HOME=$PWD PATH=$build:$PATH
mkdir folder
touch first.model

in_bash() {
  source <(telltale completion bash)
  read -ra COMP_WORDS <<<"${1//=/ = }"
  [[ $1 != *' ' ]] || COMP_WORDS+=("")
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  set +eu
  _telltale telltale "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  printf '%s\n' "${COMPREPLY[@]}"
}

in_fish() { fish --no-config -c 'telltale completion fish | source; complete -C $argv[1]' "$1"; }

# Zsh completes only on a terminal. Each case has one answer, so the line is then printed whole.
telltale completion zsh >_telltale
cat >.zshrc <<'END'
fpath=($HOME $fpath)
autoload -U compinit && compinit -u
show() { print -r -- $BUFFER >line; exit; }
zle -N show && bindkey '^T' show
zle-line-init() { print ready; }
zle -N zle-line-init
END
in_zsh() {
  zsh -fc 'zmodload zsh/zpty; zpty shell zsh -di; zpty -r shell text "*ready*"
           zpty -wn shell "$1"; zpty -r shell >/dev/null' zsh "$1"$'\t\x14'
  cat line && rm line
}

for shell in bash fish zsh; do
  expect '\brobustness' in_$shell 'telltale rob'
  expect '--version' in_$shell 'telltale --ver'
  expect '--windows' in_$shell 'telltale scan --wi'
  expect 'first.model' in_$shell 'telltale scan -m fi'
  expect 'first.model' in_$shell 'telltale scan --json fi'
  expect 'verilog' in_$shell 'telltale export --to ve'
  expect 'naive-bayes' in_$shell 'telltale train --kind=nai'
  expect 'offline' in_$shell 'telltale train --for of'
  expect 'perf-stat' in_$shell 'telltale inspect --format perf-st'
  expect 'folder' in_$shell 'telltale simulate -o f'
  expect 'whoami' in_$shell 'telltale scan -- whoam'
  expect 'fish' in_$shell 'telltale completion fi'
  expect_no '--windows' in_$shell 'telltale record --wi'
  expect_no 'first.model' in_$shell 'telltale scan --pid fi'
done
