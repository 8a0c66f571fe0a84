# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_node() {
  needs node
  node - "$scratch/records.json" <<'END'
const text = require("fs").readFileSync(process.argv[2], "utf8");
for (let pass = 0; pass < 8; ++pass) {
  const counts = new Map();
  for (const record of JSON.parse(text))
    for (const word of record.text.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  console.log([...counts].sort((a, b) => b[1] - a[1])[0]);
}
END
}

program_java() {
  needs java javac
  cat >Count.java <<'END'
import java.nio.file.*;
import java.util.*;

class Count {
  public static void main(String[] arguments) throws Exception {
    var counts = new TreeMap<String, Integer>();
    for (var line : Files.readAllLines(Path.of(arguments[0])))
      for (var word : line.split(" ")) counts.merge(word, 1, Integer::sum);
    System.out.println(counts.size());
  }
}
END
  # Its performance-data file would be left in /tmp.
  java -XX:-UsePerfData Count.java "$scratch/text"
}

sieve_in_lua() {
  needs "$1"
  "$1" - <<'END'
for _ = 1, 20 do
  local composite, primes = {}, {}
  for n = 1, 1000000 do composite[n] = false end
  for n = 2, #composite do
    if not composite[n] then
      primes[#primes + 1] = tostring(n)
      for multiple = 2 * n, #composite, n do composite[multiple] = true end
    end
  end
  print(#table.concat(primes))
end
END
}

program_luajit() { sieve_in_lua luajit; }
program_lua() { sieve_in_lua lua5.4; }

program_python() {
  needs python3
  python3 - "$scratch/text" <<'END'
import collections, re, sys
pairs = collections.Counter()
for line in open(sys.argv[1]):
    words = re.findall(r"\w+", line)
    pairs.update(zip(words, words[1:]))
print(pairs.most_common(10))
END
}

program_perl() {
  needs perl
  perl -ne '$count{$_}++ for /\w+/g; END { print for sort keys %count }' "$scratch/text"
}

program_gawk() {
  needs gawk
  gawk '{ for (i = 1; i <= NF; ++i) ++count[toupper($i)] } END { print asort(count) }' \
    "$scratch/text"
}

program_bc() {
  needs bc
  bc -l <<<'scale = 1500; 4 * a(1)'
}
