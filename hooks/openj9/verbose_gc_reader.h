#pragma once

#include <cstddef>
#include <string_view>

#include "hooks/openj9/stanza_parser.h"
#include "hooks/openj9/verbose_events.h"

namespace jvm_exporter {

/// How much of a file's beginning is searched for verbose GC output.
inline constexpr std::size_t kVerboseGcHeadBytes = std::size_t{64} << 10;

/// Whether a file that begins with these bytes is a verbose GC log of OpenJ9 or OMR, whole or not.
bool LooksLikeVerboseGc(std::string_view head);

/// Updates a JVM's metrics from its verbose GC output, in constant memory. One thread at a time may use it, while any
/// number scrape.
class VerboseGcReader {
 public:
  /// `metrics` must outlive this object, and have no other source of pauses.
  explicit VerboseGcReader(JvmMetrics& metrics, VerboseGcOrigin origin = VerboseGcOrigin::kFile)
      : events_(metrics, origin), parser_(events_) {}

  /// Takes the next piece, of any size.
  void Read(std::string_view bytes);

  /// Says that the output ends here, or that some of it is lost.
  void Interrupt();

 private:
  VerboseEvents events_;
  StanzaParser parser_;
};

}  // namespace jvm_exporter
