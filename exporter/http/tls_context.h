#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "exporter/http/open_ssl.h"
#include "exporter/http/web_config.h"

namespace jvm_exporter {

/// An SSL_CTX that follows its certificate, key and client CA files. Not thread-safe.
class TlsContext {
 public:
  /// Throws with a cause that names the file, but nothing that is in it.
  explicit TlsContext(TlsConfig config);

  [[nodiscard]] void* get() const { return context_.get(); }

  /// If the files have changed, gives `install` a new SSL_CTX and then frees the old. If they are broken, it warns once
  /// and keeps the old.
  void Refresh(const std::function<void(void*)>& install) noexcept;

 private:
  using Context = std::unique_ptr<void, void (*)(void*)>;
  using Clock = std::chrono::steady_clock;

  /// Numbers that change when any of the files does.
  [[nodiscard]] std::vector<long> Stamp() const;
  [[nodiscard]] Context Load() const;
  void LoadIdentity(void* context) const;
  void LoadClientAuth(void* context) const;
  void Require(bool succeeded, const char* key, const std::filesystem::path& file, const char* wanted) const;

  const TlsConfig config_;
  const OpenSsl ssl_;
  std::vector<long> stamp_;
  Context context_;
  /// Set while the files cannot be loaded, since the cause may be elsewhere, such as a lack of descriptors.
  std::optional<Clock::time_point> retry_at_;
};

}  // namespace jvm_exporter
