#!/usr/bin/env python3
"""Remakes docs/watch.svg from a real `watch` in a real terminal. Paths lose the checkout's part."""

import html
import re
import subprocess
import tempfile
import time
from pathlib import Path

from catalogue import BIN, ROOT, TELLTALE

COLUMNS, ROWS = 112, 21
STANDIN = "flush-reload-asm-O2"
JOBS = f"""exec >/dev/null 2>&1
timeout 7 gzip </dev/urandom & timeout 7 sha256sum /dev/zero & sleep 2; {STANDIN} 5 0.2"""
STYLES = {"1": 'font-weight="bold"', "31": 'fill="#ff7b72"', "33": 'fill="#e3b341"',
          "7": 'fill="#79c0ff" font-weight="bold"'}


def screen() -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "jobs").write_text(f"#!/bin/sh\n{JOBS}\n")
        Path(folder, "jobs").chmod(0o755)
        tmux = ["tmux", "-u", "-S", f"{folder}/socket"]
        command = "telltale watch --reasons 2 -- ./jobs"
        subprocess.run([*tmux, "new-session", "-d", "-c", folder, "-x", "400", "-y", str(ROWS),
                        f"PATH={Path(TELLTALE).parent}:{BIN}:$PATH; echo '$ {command}'; {command}"],
                       check=True)
        time.sleep(6)
        text = subprocess.check_output([*tmux, "capture-pane", "-p", "-e"], text=True)
        subprocess.run([*tmux, "kill-server"], check=True)
    return re.sub(f"{re.escape(str(ROOT))}/(build/\\.\\./)?", "", text)


def svg(text: str) -> str:
    lines = []
    for line in text.splitlines():
        plain = re.sub("\033\\[[0-9;]*m", "", line).rstrip()
        codes = re.findall(r"\d+", re.split(r"[^\033\[0-9;m]", line)[0])
        style = next((STYLES[code] for code in reversed(codes) if code in STYLES), "")
        pieces = [plain[at:at + COLUMNS] for at in range(0, len(plain), COLUMNS)]
        lines += [(piece, style) for piece in pieces or [""]]
    # A run of empty lines becomes one.
    lines = [line for line, last in zip(lines, [("", ""), *lines]) if line[0] or last[0]]
    rows = "".join(f'<text x="14" y="{28 + 19 * row}" {style}>'
                   f'{html.escape(line).replace(" ", "&#160;")}</text>\n'
                   for row, (line, style) in enumerate(lines))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {28 + 7.85 * COLUMNS:.0f} '
            f'{14 + 19 * len(lines)}" font-family="monospace" font-size="13" fill="#e6edf3">\n'
            f'<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{rows}</svg>\n')


if __name__ == "__main__":
    subprocess.run([ROOT / "scripts/install-packages", "tmux"], check=True)
    for target in ("telltale", STANDIN):
        subprocess.run([ROOT / "scripts/build", target], check=True)
    (ROOT / "docs/watch.svg").write_text(svg(screen()))
