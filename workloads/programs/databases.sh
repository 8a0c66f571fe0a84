# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_sqlite3() {
  needs sqlite3
  rm -f table.db
  sqlite3 table.db "
    CREATE TABLE t AS SELECT value AS id, hex(randomblob(12)) AS name, random() % 1000 AS kind
      FROM generate_series(1, 300000);
    CREATE INDEX by_name ON t(name);
    SELECT a.kind, count(*) FROM t a JOIN t b USING (name) GROUP BY a.kind;"
}

redis_server() { exec redis-server --bind 127.0.0.1 --port "$port" --save ""; }

program_redis() {
  needs redis-server redis-benchmark
  serve redis_server
  redis-benchmark -h 127.0.0.1 -p "$port" -q -c 8 -n 20000 -r 10000 -t set,get,incr,zadd
}

program_jq() {
  needs jq
  jq 'group_by(.group) | map(map(.text | split(" ") | length) | add)' "$scratch/records.json"
}
