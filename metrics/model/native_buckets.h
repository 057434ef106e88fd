#pragma once

#include <prometheus/client_metric.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace jvm_exporter {

/// The buckets of a native histogram of seconds. Bucket `i` ends at 2^(i/8), that bound included. Lock-free.
class NativeBuckets {
 public:
  /// Prometheus's schema, and OpenTelemetry's scale.
  static constexpr int kSchema = 3;
  /// What is no more than this, about a microsecond, counts as zero.
  static constexpr double kZero = 0x1p-20;

  struct Counts {
    std::uint64_t zeros = 0;
    /// From the first bucket that has any to the last.
    std::int32_t first_index = 0;
    std::vector<std::uint64_t> buckets;
    std::uint64_t total = 0;
  };

  /// What is over 12 days counts as that.
  void Count(double value) noexcept { ++counts_[value > kZero ? std::min(IndexOf(value), kLast) + kLast : 0]; }

  /// A ClientMetric has no place for them, so they travel in its quantiles, which a histogram does not use.
  void AddTo(prometheus::ClientMetric& series) const {
    for (int i = -kLast; i <= kLast; ++i) {
      if (const double count = counts_[i + kLast]; count > 0)
        series.summary.quantile.push_back({static_cast<double>(i), count});
    }
  }

  static Counts Of(const prometheus::ClientMetric& series) {
    Counts counts;
    for (const auto& [place, value] : series.summary.quantile) {
      const auto index = static_cast<std::int32_t>(place);
      const auto count = static_cast<std::uint64_t>(value);
      counts.total += count;
      if (index == -kLast) {
        counts.zeros = count;
        continue;
      }
      if (counts.buckets.empty()) counts.first_index = index;
      counts.buckets.resize(index - counts.first_index);
      counts.buckets.push_back(count);
    }
    return counts;
  }

 private:
  static constexpr int kPerDoubling = 1 << kSchema;
  static constexpr int kLast = 20 * kPerDoubling;

  /// From the bits, since a pause is no time to call libm.
  static int IndexOf(double value) noexcept {
    static constexpr std::array<double, kPerDoubling> kBounds = {1,
                                                                 1.0905077326652577,
                                                                 1.189207115002721,
                                                                 1.2968395546510096,
                                                                 1.4142135623730951,
                                                                 1.5422108254079407,
                                                                 1.681792830507429,
                                                                 1.8340080864093424};
    constexpr int kMantissaBits = 52, kBias = 1023;
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto mantissa = std::bit_cast<double>((bits << 12 >> 12) | std::bit_cast<std::uint64_t>(1.0));
    return (static_cast<int>(bits >> kMantissaBits) - kBias) * kPerDoubling +
           static_cast<int>(std::ranges::lower_bound(kBounds, mantissa) - kBounds.begin());
  }

  std::array<std::atomic<std::uint32_t>, 2 * kLast + 1> counts_{};
};

}  // namespace jvm_exporter
