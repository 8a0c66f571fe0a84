# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

nginx_server() {
  # One process, so that it keeps this user's identity and can read the inputs.
  cat >nginx.conf <<END
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path body;
  fastcgi_temp_path fastcgi;
  proxy_temp_path proxy;
  scgi_temp_path scgi;
  uwsgi_temp_path uwsgi;
  server { listen 127.0.0.1:$port; root "$scratch/tree"; }
}
END
  exec nginx -p "$PWD" -c nginx.conf -e stderr
}

python_server() {
  exec python3 -m http.server --bind 127.0.0.1 --protocol HTTP/1.1 --directory "$scratch" "$port" \
    2>/dev/null
}

iperf3_server() { exec iperf3 --server --bind 127.0.0.1 --port "$port"; }

program_nginx_wrk() {
  needs nginx wrk
  serve nginx_server
  wrk --threads 1 --connections 8 --duration 2 "http://127.0.0.1:$port/part0/0.txt"
}

program_nginx_ab() {
  needs nginx ab
  serve nginx_server
  ab -q -k -c 4 -n 30000 "http://127.0.0.1:$port/part0/0.txt"
}

program_http_curl() {
  needs python3 curl
  serve python_server
  curl --silent --show-error --fail "http://127.0.0.1:$port/text?[1-100]"
}

program_iperf3() {
  needs iperf3
  serve iperf3_server
  iperf3 --client 127.0.0.1 --port "$port" --time 2
  sleep 0.1 # The server opens its port anew after each test.
}
