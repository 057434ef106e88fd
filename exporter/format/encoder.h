#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "metrics/model/prepared.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Turns the series of one scrape into bytes. It takes time in proportion to what it is given.
class Encoder {
 public:
  virtual ~Encoder() = default;

  /// Each series gets `labels` in front of its own. A family may come many times, but no series twice. If it comes with
  /// another type than at first, those series are left out, since no format can hold both. Its name and help must last
  /// until Finish.
  virtual void Add(const Family& family, LabelSpan labels, SeriesSpan series) = 0;

  /// A family that comes in no other way. It keeps both arguments, which must last until Finish.
  virtual void AddWhole(const SeriesList& family, std::span<const double> values) = 0;

  /// Call it once.
  virtual std::string Finish() = 0;
};

/// A format of scrapes. All have the same samples, under the same names and labels.
struct Format {
  std::string_view content_type;
  std::unique_ptr<Encoder> (*new_encoder)();
};

}  // namespace jvm_exporter
