# The built-in model judges AArch64 programs as they run, for root and for an ordinary user.
set_paranoia 2
head -c 1000000 /dev/urandom >noise

for who in env as_user; do
  expect '^malicious.*cache-timing' $who telltale scan -- flush-reload-clock-O2 1
  expect '^malicious.*cache-timing' $who telltale scan -- prime-probe-array-O2 1
  expect '^malicious.*scanning' $who telltale scan -- scan-blocking-O2 2
  expect '^malicious.*flooding' $who telltale scan -- flood-sendto-O2 2
  expect '^benign' $who telltale scan -- memory-chase-O2 1
  expect '^benign' $who telltale scan -- request-tcp-O2 1
  expect '^benign' $who telltale scan -- sh -c 'gzip -9 <noise | sha256sum'
done

expect '"symbol": ?"flush_reload_clock"' telltale watch --json --record seen.tt -- flush-reload-clock-O2 1
expect '^malicious.*cache-timing' telltale scan seen.tt
