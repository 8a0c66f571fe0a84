# Hardware counts agree with perf's, and what the PMU lacks is missing.

# Only the work moves to the second CPU.
set_second_cpu 1
taskset -cp 0 $$ >/dev/null
head -c 1000000 /dev/zero >zeros
work=(sh -c 'sha256sum zeros >/dev/null; taskset -c 1 sha256sum zeros >/dev/null')

# perf 6.1 knows only one kind of core by itself.
by_perf() {
  local events
  events=$(cd /sys/bus/event_source/devices && printf "%s/$1/u," armv*)
  perf stat -o perf.csv -x, --no-scale -e "${events%,}" "${work[@]}" >/dev/null
  mawk -F, '{sum += $1} END {printf "%d", sum}' perf.csv
}
instructions=$(by_perf inst_retired)
cycles=$(by_perf cpu_cycles)

total() { telltale inspect counts.tt | mawk -v name="$1" '$1 == name {print $2}'; }
total_in_samples() { mawk -F '[][]' '/^."tick"/ {sum += $3} END {printf "%d", sum}' counts.tt; }

# agree WHAT PERCENT OURS PERFS
agree() {
  echo "  $1: $3, and by perf $4"
  mawk "BEGIN {exit !((($3 / $4 - 1) * 100) ^ 2 < $2 ^ 2)}" || fail "$1 is not within $2%"
}

record() { expect '^counts.tt: ' telltale record -o counts.tt "$@"; }

# Records the work, which starts a second later in a cgroup of its own, for as long as it runs.
record_running() {
  mkdir /sys/fs/cgroup/work
  (echo $BASHPID >/sys/fs/cgroup/work/cgroup.procs && sleep 1 && exec "${work[@]}") &
  record --duration 3 "${@/PID/$!}"
  wait $!
  rmdir /sys/fs/cgroup/work
}

expect '^ok +hardware counters +6 counters are free' telltale doctor
expect '^no +timer sampling .* is 3' as_user telltale doctor
expect 'perf_event_paranoid=2' as_user telltale record -o user.tt -e instructions -- true

record -F 0 -e instructions:u,cycles:u,L2D_CACHE_REFILL,r17,cache-misses -- "${work[@]}"
agree instructions 1 "$(total instructions:u)" "$instructions"
agree cycles 1 "$(total cycles:u)" "$cycles"
for lacking in L2D_CACHE_REFILL r17 cache-misses; do
  expect '^missing$' total $lacking
done
expect 'perf list' telltale record -o counts.tt -e r17 -- true

# Ten names for retired instructions, on six counters. Unscaled, each would be 40% short.
names=(r{,0,00,000,0000,00000,000000,0000000,00000000,000000000}8:u)
record -F 0 -e "$(IFS=, && echo "${names[*]}")" -- "${work[@]}"
agree 'the first of ten events' 10 "$(total "${names[0]}")" "$instructions"
agree 'the last of ten events' 10 "$(total "${names[-1]}")" "$instructions"

record_running -F 0 -e instructions:u -p PID
agree 'a process' 2 "$(total instructions:u)" "$instructions"
record_running -F 0 -e instructions:u --cgroup work
agree 'a cgroup' 2 "$(total instructions:u)" "$instructions"

# The watcher is busy here, so the work keeps to its CPU.
work=(sha256sum zeros)
instructions=$(by_perf inst_retired)
record_running --sample-events instructions:u --cgroup work
agree "a cgroup's samples" 3 "$(total_in_samples)" "$instructions"
if [[ $(uname -r) == 6.1.* ]]; then
  expect 'Linux 6.12 or later' telltale record -o counts.tt --pmu -- true
else
  record --sample-events instructions:u -- "${work[@]}"
  agree "a command's samples" 3 "$(total_in_samples)" "$instructions"
fi

set_paranoia 2
rm counts.tt
expect '^counts.tt: ' as_user telltale record -o counts.tt -e instructions -- "${work[@]}"
agree 'an ordinary user' 1 "$(total instructions:u)" "$instructions"
set_second_cpu 0
