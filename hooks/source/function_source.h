#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "metrics/model/source.h"

namespace jvm_exporter {

/// A source that is a function and a fixed period.
class FunctionSource final : public Source {
 public:
  explicit FunctionSource(std::function<void(Snapshot&)> read, std::chrono::seconds period = std::chrono::seconds(1),
                          std::chrono::seconds period_at_rest = kUntilAsked)
      : read_(std::move(read)), period_(period), period_at_rest_(period_at_rest) {}

  void Read(Snapshot& out) override { read_(out); }
  [[nodiscard]] std::chrono::seconds period() const override { return period_; }
  [[nodiscard]] std::chrono::seconds period_at_rest() const override { return period_at_rest_; }

 private:
  std::function<void(Snapshot&)> read_;
  std::chrono::seconds period_, period_at_rest_;
};

inline std::unique_ptr<Source> SourceOf(std::function<void(Snapshot&)> read,
                                        std::chrono::seconds period = std::chrono::seconds(1)) {
  return std::make_unique<FunctionSource>(std::move(read), period);
}

}  // namespace jvm_exporter
