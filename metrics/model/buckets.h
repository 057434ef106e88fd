#pragma once

#include <prometheus/client_metric.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace jvm_exporter {

/// The buckets of a histogram with these upper bounds. Lock-free.
template <const auto& kBounds>
class Buckets {
 public:
  void Count(double value) noexcept {
    ++counts_[static_cast<std::size_t>(std::ranges::lower_bound(kBounds, value) - kBounds.begin())];
  }

  /// Without its sum.
  [[nodiscard]] prometheus::ClientMetric::Histogram Read() const {
    prometheus::ClientMetric::Histogram histogram;
    histogram.bucket.reserve(counts_.size());
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      histogram.sample_count += counts_[i];
      const double bound = i < kBounds.size() ? kBounds[i] : std::numeric_limits<double>::infinity();
      histogram.bucket.push_back({histogram.sample_count, bound});
    }
    return histogram;
  }

 private:
  /// Not cumulative, and there is no separate count: Read adds them up, so its count always equals its +Inf bucket.
  std::array<std::atomic<std::uint64_t>, kBounds.size() + 1> counts_{};
};

}  // namespace jvm_exporter
