#include "metrics/heap/threshold_spec.h"

#include <algorithm>

namespace jvm_exporter {

bool ThresholdSpec::Matches(std::string_view pool_name, Role role) const {
  const auto* named = std::ranges::find(kThresholdRoles, pool, &RoleName::name);
  return named != kThresholdRoles.end() ? named->role == role : IsJvmPool(role) && pool == pool_name;
}

std::optional<Bytes> ThresholdSpec::LimitFor(std::optional<Bytes> max) const {
  const auto* percent = std::get_if<Percent>(&above);
  if (percent == nullptr) return std::get<Bytes>(above);
  if (!max || *max <= 0) return std::nullopt;
  return static_cast<Bytes>(static_cast<double>(*max) * percent->value / 100);
}

std::vector<ThresholdSpec> DefaultThresholds() {
  return {
      {"old_after_gc", "old", ThresholdKind::kCollectionUsage, Percent{85}, true},
      {"metaspace", "metaspace", ThresholdKind::kUsage, Percent{90}, true},
      {"code_cache", "code_cache", ThresholdKind::kUsage, Percent{90}, true},
      {"uncollected_heap", "old", ThresholdKind::kUsage, Percent{90}, true},
  };
}

}  // namespace jvm_exporter
