#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace jvm_exporter {

/// Keeps the few things that took longest, the longest first.
class Costliest {
 public:
  struct Cost {
    std::string name;
    std::chrono::nanoseconds time;
  };

  void Note(std::string_view name, std::chrono::nanoseconds time) {
    if (all_.size() == kMost && time <= all_.back().time) return;
    if (all_.size() == kMost) all_.pop_back();
    all_.insert(std::ranges::upper_bound(all_, time, std::greater(), &Cost::time), {std::string(name), time});
  }

  [[nodiscard]] const std::vector<Cost>& all() const { return all_; }

 private:
  static constexpr std::size_t kMost = 5;

  std::vector<Cost> all_;
};

/// Of one pass over the MBeans.
struct Costs {
  Costliest beans, rules;
};

}  // namespace jvm_exporter
