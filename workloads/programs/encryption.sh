# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

# What is sealed is thrown away, or a model would learn that writing is encryption.

program_openssl_aes() {
  needs openssl
  openssl enc -aes-256-cbc -pbkdf2 -pass pass:example -in "$scratch/noise" -out /dev/null
}

program_openssl_chacha() {
  needs openssl
  openssl enc -chacha20 -pbkdf2 -pass pass:example -in "$scratch/noise" -out /dev/null
}

program_openssl_ciphers() {
  needs openssl
  local cipher
  for cipher in camellia-128-cbc aria-128-ctr sm4-ctr aes-128-ctr; do
    head -c 16M "$scratch/noise" | openssl enc "-$cipher" -K 00 -iv 00 -out /dev/null
  done
}

program_openssl_sealing() {
  needs openssl
  # Without AVX-512, as most processors run it.
  OPENSSL_ia32cap=':~0xc0230000' openssl speed -seconds 1 -bytes 16384 -evp chacha20-poly1305
  openssl speed -seconds 1 -bytes 16384 -evp aes-256-gcm
}

program_gpg() {
  needs gpg
  # With these options it needs no agent, which would outlive the run.
  gpg --batch --yes --no-autostart --no-symkey-cache --s2k-count 65536 --compress-algo none \
    --pinentry-mode loopback --passphrase example --output /dev/null --symmetric "$scratch/noise"
}

program_age() {
  needs age age-keygen
  [[ -e key ]] || age-keygen -o key
  age --encrypt -i key "$scratch/noise" | age --decrypt -i key >opened
}

program_restic() {
  needs restic
  export RESTIC_PASSWORD=example RESTIC_REPOSITORY=backup
  # Making a repository is seconds of key derivation, so it is done once.
  [[ -e empty ]] || restic --no-cache --repo empty init
  rm -rf backup
  cp -r empty backup
  restic --no-cache backup "$scratch/tree" "$scratch/noise"
}
