#!/usr/bin/env python3
"""Measures a fleet on loopback: findings and recordings a second, and what each costs whom."""

import argparse
import json
import os
import resource
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TELLTALE = os.environ.get("TELLTALE", str(ROOT / "build/telltale"))
FLUSHER = "flush-reload-asm-O2"
Command = list[str]


class Server:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.store = folder / "store"
        self.process = subprocess.Popen(
            [ROOT / "build/servers/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", str(self.port),
             "-js", "-sd", self.store], stderr=subprocess.PIPE, text=True)
        assert self.process.stderr is not None
        next(line for line in self.process.stderr if "Server is ready" in line)
        self.flags = ["--server", f"nats://127.0.0.1:{self.port}"]

    def cpu_s(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def memory_mb(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * resource.getpagesize() / 1e6

    def stored_bytes(self, stream: str) -> int:
        return sum(file.stat().st_size for file in self.store.rglob(f"{stream}/msgs/*.blk"))


def together(server: Server, what: str, count: int, commands: list[Command]) -> None:
    """Runs the commands at once, and prints the rate at which they handled `count` things."""
    before, server_before, start = os.times(), server.cpu_s(), time.monotonic()
    for process in [subprocess.Popen([TELLTALE, *command, *server.flags], stdout=subprocess.DEVNULL)
                    for command in commands]:
        if process.wait() not in (0, 1):
            raise SystemExit(f"{what}: {process.args!r} failed")
    elapsed, after = time.monotonic() - start, os.times()
    own_s = sum(after[2:4]) - sum(before[2:4])
    print(f"| {what} | {count:,} | {count / elapsed:,.0f} | {1e3 * own_s / count:.2f} ms "
          f"| {1e3 * (server.cpu_s() - server_before) / count:.2f} ms |", flush=True)


def repeated(source: Path, target: Path, times: int) -> None:
    """A recording of the same incident over and over, up to its alarm."""
    header, *rest = source.read_text().splitlines()
    events = [json.loads(line) for line in rest]
    codes = [event for event in events if event[0] == "code"]
    timed = [event for event in events if event[0] in ("process", "tick")][:160]
    span = timed[-1][1] + 1
    with target.open("w") as file:
        print(header, *map(json.dumps, codes), sep="\n", file=file)
        for turn in range(times):
            for kind, when, *fields in timed:
                print(json.dumps([kind, when + turn * span, *fields]), file=file)
        print(json.dumps(["end", times * span]), file=file)


def measure_findings(server: Server, folder: Path, agents: int, each: int) -> None:
    flusher = Path(TELLTALE).parent / "workloads/bin" / FLUSHER
    subprocess.run([TELLTALE, "record", "-o", folder / "one", "--", flusher, "1"],
                   check=True, capture_output=True)
    repeated(folder / "one", folder / "many", each)
    count = agents * each
    together(server, f"findings from {agents} replaying agents", count,
             [["watch", "--replay", str(folder / "many"), "--host", f"agent{n}", "--state",
               str(folder / f"agent{n}")] for n in range(agents)])
    collected = folder / "collected"
    together(server, "findings through one collector, as OCSF", count,
             [["collect", "--drain", "--output", f"ocsf:{collected}"]])
    ids = [json.loads(line)["finding_info"]["uid"] for line in collected.open()]
    if len(ids) != count or len(set(ids)) != count:
        raise SystemExit(f"expected {count} findings, found {len(ids)} with {len(set(ids))} ids")


def measure_recordings(server: Server, folder: Path, devices: int, each: int) -> int:
    """Returns the stored size of a piece: ten seconds of one core that sorts and compresses."""
    piece = folder / "piece"
    work = "while :; do seq 400000 | sort -r | gzip | sha256sum; done"
    subprocess.run([TELLTALE, "record", "-o", piece, "-F", "107", "--duration", "10", "--",
                    "taskset", "1", "sh", "-c", work], check=True, capture_output=True)
    names = [folder / f"piece{n}" for n in range(each)]
    for name in names:
        name.symlink_to(piece)
    count = devices * each
    for workers in (1, 2):
        together(server, f"recordings from {devices} devices", count,
                 [["send", *map(str, names), "--host", f"device{workers}-{n}", "--state",
                   str(folder / f"device{n}")] for n in range(devices)])
        if workers == 1:
            piece_bytes = server.stored_bytes("TELLTALE_RECORDINGS") // count
        together(server, f"recordings through {workers} worker(s)", count,
                 [["work", "--drain"]] * workers)
    return piece_bytes


def measure_connections(server: Server, hosts: int) -> float:
    """The server's memory for that many stand-ins, which subscribe as idle agents do."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    before = server.memory_mb()
    links = []
    for n in range(hosts):
        link = socket.create_connection(("127.0.0.1", server.port), timeout=30)
        link.sendall(f'CONNECT {{"verbose":false}}\r\nSUB telltale.models.default.current 1\r\n'
                     f"SUB _INBOX.host{n}.* 2\r\nPING\r\n".encode())
        with link.makefile("rb") as replies:
            next(line for line in replies if line.startswith(b"PONG"))
        links.append(link)
    return server.memory_mb() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=200)
    parser.add_argument("--hosts", type=int, default=10_000, help="idle connections")
    arguments = parser.parse_args()
    subprocess.run([ROOT / "scripts/unpack-servers"], check=True)
    if "TELLTALE" not in os.environ:
        for target in ("telltale", FLUSHER):
            subprocess.run([ROOT / "scripts/build", target], check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = Server(folder)
        try:
            print("| Work | Count | A second | Telltale's CPU for each | The server's |")
            print("|---|---|---|---|---|")
            measure_findings(server, folder, arguments.agents, 50)
            finding_bytes = server.stored_bytes("TELLTALE_FINDINGS") // (arguments.agents * 50)
            piece_bytes = measure_recordings(server, folder, arguments.agents, 5)
            print(f"\nStored: {finding_bytes:,} bytes a finding, {piece_bytes:,} a recording.")
            memory_mb = measure_connections(server, arguments.hosts)
            print(f"{arguments.hosts:,} idle connections add {memory_mb:.0f} MB to the server.")
        finally:
            server.process.kill()


if __name__ == "__main__":
    main()
