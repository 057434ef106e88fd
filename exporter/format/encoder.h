#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Turns the series of one scrape into bytes. It keeps nothing that it is given, and takes time in proportion to it.
class Encoder {
 public:
  virtual ~Encoder() = default;

  /// Each series gets `labels` in front of its own. A family may come many times, but no series twice. If it comes with
  /// another type than at first, those series are left out, since no format can hold both.
  virtual void Add(const Family& family, LabelSpan labels, SeriesSpan series) = 0;

  /// Call it once.
  virtual std::string Finish() = 0;
};

/// A format of scrapes. All have the same samples, under the same names and labels.
struct Format {
  std::string_view content_type;
  std::unique_ptr<Encoder> (*new_encoder)();
};

}  // namespace jvm_exporter
