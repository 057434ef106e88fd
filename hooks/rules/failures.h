#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

enum class Failure : std::uint8_t { kThrew, kHung, kSlow, kRule, kNegative, kClash, kLimit };

/// Counts what passes over the MBeans lose, and says so once for each culprit. For one thread.
class Failures final : public Scrapeable {
 public:
  /// Of each pass, and on stderr for each reason.
  static constexpr std::size_t kMostNamed = 20;

  void BeginPass();
  /// For a new file, in which a rule's number means another rule.
  void ReportAnew() { reported_ = {}; }
  /// `culprit` is a bean, a rule or a family, and `detail` says what is wrong with it.
  void Note(Failure reason, std::string_view culprit, std::string_view detail);

  /// Whether this pass has lost something to more than a getter that threw, which to jmx_exporter is no error.
  [[nodiscard]] bool is_grave() const { return is_grave_; }

  void AddTo(Snapshot& out) const override;

 private:
  static constexpr auto kReasons = std::to_array({"threw", "hung", "slow", "rule", "negative", "clash", "limit"});

  std::array<std::uint64_t, kReasons.size()> counts_{};
  std::array<std::set<std::string, std::less<>>, kReasons.size()> reported_, in_this_pass_;
  bool is_grave_ = false;
};

}  // namespace jvm_exporter
