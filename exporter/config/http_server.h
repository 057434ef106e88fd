#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace jvm_exporter {

/// jmx_exporter's `httpServer` as the file has it. Reading it also sets the members of WebConfig that the server uses.
struct HttpServer {
  using Number = std::optional<std::int64_t>;
  using Text = std::optional<std::string>;

  struct Threads {
    Number minimum, maximum, keep_alive_time;
    bool operator==(const Threads&) const = default;
  };

  struct Basic {
    std::string username;
    /// In kJavaPasswordAlgorithms.
    std::size_t algorithm = 0;
    Text password, password_hash, salt;
    Number iterations, key_length;
    bool operator==(const Basic&) const = default;
  };

  enum class StoreType : std::uint8_t { kJks, kPkcs12 };

  struct Store {
    Text filename, password;
    std::optional<StoreType> type;
    bool operator==(const Store&) const = default;
  };

  struct Ssl {
    Store key_store, trust_store;
    Text alias, protocols, ciphers;
    bool mutual_tls = false;
    bool operator==(const Ssl&) const = default;
  };

  std::optional<Threads> threads;
  std::optional<Basic> basic;
  std::optional<Ssl> ssl;
  std::string metrics_path{};

  bool operator==(const HttpServer&) const = default;
};

}  // namespace jvm_exporter
