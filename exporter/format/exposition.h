#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "metrics/snapshot.h"

namespace jvm_exporter {

enum class Format : std::uint8_t {
  kPrometheusText,  ///< Version 0.0.4.
  kOpenMetrics,     ///< Version 1.0.0.
};

/// Encodes snapshots as one scrape, keeping only their text. No series may be in two of them.
class Encoder {
 public:
  explicit Encoder(Format format) : open_metrics_(format == Format::kOpenMetrics) {}

  void Add(const Snapshot& part);
  std::string Finish() &&;

 private:
  struct Lines {
    const Family* family;
    std::string text;
  };

  bool open_metrics_;
  std::vector<Lines> families_;
};

/// The text of a scrape. Both formats have the same samples, under the same names and labels.
std::string Encode(const Snapshot& snapshot, Format format = Format::kPrometheusText);

}  // namespace jvm_exporter
