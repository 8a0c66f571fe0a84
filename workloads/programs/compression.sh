# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_gzip() {
  needs gzip
  gzip -c "$scratch/text" | gzip -d
}

program_bzip2() {
  needs bzip2
  bzip2 -c "$scratch/text" | bzip2 -d
}

program_xz() {
  needs xz
  xz -2 -T1 -c "$scratch/text" | xz -d
}

program_zstd() {
  needs zstd
  zstd -12 -c "$scratch/text" | zstd -d
}

program_lz4() {
  needs lz4
  lz4 -9 -c "$scratch/text" | lz4 -d
}

program_brotli() {
  needs brotli
  brotli -q 6 -c "$scratch/text" | brotli -d
}
