# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

# Naming the input many times keeps the work long beside the start-up.
digest() {
  needs "$1"
  local inputs=()
  for _ in {1..8}; do inputs+=("$scratch/noise"); done
  "$1" "${inputs[@]}"
}

program_sha256sum() { digest sha256sum; }
program_sha512sum() { digest sha512sum; }
program_sha1sum() { digest sha1sum; }
program_md5sum() { digest md5sum; }
program_b2sum() { digest b2sum; }
program_cksum() { digest cksum; }
program_xxhsum() { digest xxhsum; }

program_openssl_digests() {
  needs openssl
  local digest
  for digest in blake2s256 sha3-256 sm3 ripemd160; do
    head -c 32M "$scratch/noise" | openssl dgst "-$digest"
  done
}

program_python_digests() {
  needs python3
  python3 -c 'import hashlib, sys
noise = open(sys.argv[1], "rb").read()
for digest in hashlib.blake2b, hashlib.sha3_512, hashlib.blake2s: digest(noise)' "$scratch/noise"
}
