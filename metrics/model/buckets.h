#pragma once

#include <prometheus/client_metric.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "metrics/model/native_buckets.h"

namespace jvm_exporter {

/// The buckets of a histogram with these upper bounds, and its native ones. Lock-free.
template <const auto& kBounds>
class Buckets {
 public:
  void Count(double value) noexcept {
    // Counted first and read last, so that no classic bucket ever has more than the native total.
    native_.Count(value);
    ++counts_[static_cast<std::size_t>(std::ranges::lower_bound(kBounds, value) - kBounds.begin())];
  }

  /// All but the sum.
  void AddTo(prometheus::ClientMetric& series) const {
    prometheus::ClientMetric::Histogram& histogram = series.histogram;
    histogram.bucket.reserve(counts_.size());
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      histogram.sample_count += counts_[i];
      const double bound = i < kBounds.size() ? kBounds[i] : std::numeric_limits<double>::infinity();
      histogram.bucket.push_back({histogram.sample_count, bound});
    }
    native_.AddTo(series);
  }

  [[nodiscard]] bool empty() const {
    return std::ranges::all_of(counts_, [](const auto& count) { return count == 0; });
  }

 private:
  /// Not cumulative, and there is no separate count: AddTo adds them up, so its count always equals its +Inf bucket.
  std::array<std::atomic<std::uint64_t>, kBounds.size() + 1> counts_{};
  NativeBuckets native_;
};

}  // namespace jvm_exporter
