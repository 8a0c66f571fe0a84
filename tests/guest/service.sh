# docs/service.md and docs/install.md, step by step, under a booted systemd. It ends by purging
# the package, so it comes last.
findings=/var/log/telltale/findings.jsonl
show() { systemctl show telltale --value --property "$1"; }
journal() { journalctl --no-pager -u telltale "$@"; }

# A stand-in of another user's is reported, with its function.
expect_report() {
  : >$findings
  as_user flush-reload-clock-O2 1 >/dev/null
  sleep 1
  expect '"malicious".*cache-timing.*flush_reload_clock' cat $findings
}

expect '^disabled' systemctl is-enabled telltale

# Debian's kernel refuses it at first, and it keeps trying until the setting is lowered.
expect 'failed' systemctl enable --now telltale
sleep 13
expect 'perf_event_paranoid=2' journal --lines 5
echo kernel.perf_event_paranoid=2 >/etc/sysctl.d/60-telltale.conf
expect 'perf_event_paranoid = 2' sysctl --system
sleep 4
expect '^active' systemctl is-active telltale
expect_report
expect 'cache-timing' journal --lines 5
sleep 2
expect '\.tt' ls /var/lib/telltale/kept
watcher=$(show MainPID)

cat >>/etc/telltale/telltale.toml <<'END'
[[exception]]
executable = "/build-aarch64/workloads/bin/prime-probe-*"
END
systemctl reload telltale || fail "the reload failed"
as_user prime-probe-array-O2 1 >/dev/null
expect_no 'prime-probe' cat $findings

echo 'nonsense = 1' >>/etc/telltale/telltale.toml
expect 'failed' systemctl reload telltale
sleep 3
expect 'nonsense' show StatusText
sed -i '$d' /etc/telltale/telltale.toml

# Longer than the watchdog waits.
sleep 70
expect "^$watcher\$" show MainPID
systemctl stop telltale
expect '^success' show Result

# The other way round Debian's setting.
set_paranoia 3
mkdir -p /etc/systemd/system/telltale.service.d
printf '%s\n' '[Service]' {CapabilityBoundingSet,AmbientCapabilities}=CAP_SYS_ADMIN \
  >/etc/systemd/system/telltale.service.d/override.conf
systemctl daemon-reload
systemctl start telltale || fail "it does not start with CAP_SYS_ADMIN"
expect_report

# An upgrade restarts it and keeps the settings; a purge stops it and keeps the findings.
watcher=$(show MainPID)
expect '^Setting up' dpkg --install /build-aarch64/packages/telltale_*.deb
expect '^active' systemctl is-active telltale
expect_no "^$watcher\$" show MainPID
expect 'prime-probe' cat /etc/telltale/telltale.toml
expect '^Purging' dpkg --purge telltale
expect '^inactive' systemctl is-active telltale
expect 'malicious' cat $findings
