#pragma once

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "exporter/config/web_config.h"

namespace jvm_exporter {

class OpenSsl;

/// An SSL_CTX that follows its files of certificates and keys. Thread-safe.
class TlsContext {
 public:
  /// Throws with a cause that names the file, but nothing that is in it.
  explicit TlsContext(TlsConfig config);
  ~TlsContext();

  [[nodiscard]] const TlsConfig& config() const { return config_; }

  /// The context for one connection, loaded again if the files have changed. If they are broken, it warns once and
  /// keeps the old one. While one caller is at the disk, the others do not wait for it.
  std::shared_ptr<SSL_CTX> Get() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  void Refresh();
  /// Numbers that change when any of the files does.
  [[nodiscard]] std::vector<long> Stamp() const;
  [[nodiscard]] std::shared_ptr<SSL_CTX> Load() const;
  void LoadIdentity(SSL_CTX* context) const;
  void LoadClientAuth(SSL_CTX* context) const;
  void LoadAnchors(SSL_CTX* context) const;
  void Require(bool succeeded, const char* key, const std::string& file, const char* wanted) const;

  const TlsConfig config_;
  const std::unique_ptr<const OpenSsl> ssl_;
  std::mutex refreshing_;
  std::vector<long> stamp_;
  /// Set while the files cannot be loaded, since the cause may be elsewhere, such as a lack of descriptors.
  std::optional<Clock::time_point> retry_at_;
  std::mutex swapping_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace jvm_exporter
