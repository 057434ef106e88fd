#pragma once

#include <chrono>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// One origin of numbers. It is never read by two threads at once.
class Source {
 public:
  /// The period of a source whose values never change: it is read until it succeeds, and never grows stale.
  static constexpr std::chrono::seconds kOnce = std::chrono::seconds::max();

  static constexpr std::chrono::seconds kUntilAsked = std::chrono::seconds::max();

  virtual ~Source() = default;

  /// Adds what is known now, and leaves out what is not. Throws a std::exception that names the cause if it fails.
  virtual void Read(Snapshot& out) = 0;

  /// Called after a reading has failed. A source that reports elsewhere than to `out` takes back what is now stale.
  virtual void Withdraw() noexcept {}

  /// Called when the source is switched off, for the same.
  virtual void Retire() { Withdraw(); }

  /// The time from one reading by its lane to the next; it may change. It does not apply to a source that scrapes read.
  [[nodiscard]] virtual std::chrono::seconds period() const { return std::chrono::seconds(1); }

  /// The same while the JVM is at rest. Most sources can then wait until a scrape asks: one that watches for what
  /// leaves no sign cannot, nor one that is too slow for a scrape to wait for.
  [[nodiscard]] virtual std::chrono::seconds period_at_rest() const { return kUntilAsked; }
};

}  // namespace jvm_exporter
