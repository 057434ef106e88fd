#include "exporter/http/opening.h"

#include <algorithm>

#include "exporter/http/message.h"
#include "exporter/http/tokens.h"

namespace jvm_exporter {

ClientOpening JudgeOpening(std::string_view bytes, bool expects_tls) {
  const bool full = bytes.size() >= kMaxHeadSize;
  // A TLS record starts with its type, two bytes of version and two of length.
  constexpr char kHandshakeRecord = 22;
  constexpr std::size_t kRecordHeaderSize = 5;
  if (expects_tls && bytes.starts_with(kHandshakeRecord)) {
    const auto byte = [bytes](std::size_t i) -> std::size_t { return static_cast<unsigned char>(bytes[i]); };
    const bool whole =
        bytes.size() >= kRecordHeaderSize && bytes.size() >= kRecordHeaderSize + (byte(3) << 8 | byte(4));
    return whole || full ? ClientOpening::kTlsHello : ClientOpening::kUnfinished;
  }
  if (bytes.find("\r\n\r\n") == std::string_view::npos && bytes.find("\n\n") == std::string_view::npos) {
    const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\r' && c != '\n') || c == 0x7f; };
    return full || std::ranges::any_of(bytes, is_control) ? ClientOpening::kRequest : ClientOpening::kUnfinished;
  }
  TakeToken(bytes, ' ');
  return IsProbe(bytes.substr(0, bytes.find_first_of(" ?"))) ? ClientOpening::kProbe : ClientOpening::kRequest;
}

}  // namespace jvm_exporter
