#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

inline constexpr std::size_t kMaxHeadSize = 16384;

/// What the first bytes of a connection amount to.
enum class ClientOpening : std::uint8_t {
  /// A worker would have to wait for more.
  kUnfinished,
  /// The whole head of a plain request for a health check.
  kProbe,
  /// That of any other, or nonsense that a worker will refuse at once.
  kRequest,
  /// A whole TLS record.
  kTlsHello,
};

ClientOpening JudgeOpening(std::string_view bytes, bool expects_tls);

}  // namespace jvm_exporter
