#pragma once

#include <string>
#include <vector>

namespace telltale::fleet {

/// How to reach the NATS servers. Secrets are named by their files, which are read at each attempt.
struct Access {
  std::vector<std::string> servers;
  std::string credentials;  ///< A .creds file: a JWT and its seed.
  std::string token_file;
  std::string user;
  std::string password_file;
  std::string ca;
  std::string certificate;
  std::string key;
  int replicas = 1;  ///< Of the streams that this side has to create.

  bool operator==(const Access&) const = default;
};

}  // namespace telltale::fleet
