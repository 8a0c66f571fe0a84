# shellcheck shell=bash

# Whether process $1 listens on 127.0.0.1:$2. It asks the kernel, as a trial connection could reach
# somebody else's server.
listens_on() {
  local inode
  inode=$(awk -v address="$(printf '0100007F:%04X' "$2")" \
    '$2 == address && $4 == "0A" { print $10; exit }' /proc/net/tcp)
  [[ $inode && $(find "/proc/$1/fd" -lname "socket:\[$inode\]" 2>/dev/null) ]]
}

# Starts a server unless it is running, and sets `port` once the server is seen to hold it.
# Function $1 must `exec` the server on 127.0.0.1:$port.
serve() {
  if [[ ${server-} ]]; then
    kill -0 "$server"
    return
  fi
  for _ in {1..5}; do
    port=$((20000 + RANDOM % 10000)) # Below the range that the kernel gives to clients.
    "$1" &
    server=$!
    while kill -0 "$server" 2>/dev/null; do
      listens_on "$server" "$port" && return
      sleep 0.05
    done
  done
  return 1
}
