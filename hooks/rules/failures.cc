#include "hooks/rules/failures.h"

#include "hooks/source/warn.h"
#include "metrics/catalog/mbeans.h"

namespace jvm_exporter {

void Failures::BeginPass() {
  in_this_pass_ = {};
  is_grave_ = false;
}

void Failures::Note(Failure reason, std::string_view culprit, std::string_view detail) {
  const auto index = static_cast<std::size_t>(reason);
  ++counts_.at(index);
  is_grave_ = is_grave_ || reason != Failure::kThrew;
  const auto is_new = [&](auto& named) {
    return named.size() < kMostNamed && !named.contains(culprit) && named.emplace(culprit).second;
  };
  is_new(in_this_pass_.at(index));
  if (is_new(reported_.at(index))) Warn(std::string(culprit).append(": ").append(detail));
}

void Failures::AddTo(Snapshot& out) const {
  std::size_t named = 0;
  // Backwards, so that getters that throw crowd out nothing graver.
  for (std::size_t i = kReasons.size(); i-- > 0;) {
    out.Add(family::kMBeanFailures, {kReasons.at(i)}, counts_.at(i));
    for (const std::string& culprit : in_this_pass_.at(i)) {
      if (named++ < kMostNamed) out.Add(family::kMBeanFailure, {kReasons.at(i), culprit}, 1);
    }
  }
}

}  // namespace jvm_exporter
