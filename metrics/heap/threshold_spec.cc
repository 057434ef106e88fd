#include "metrics/heap/threshold_spec.h"

#include <algorithm>

namespace jvm_exporter {
namespace {

/// Above this an old pool has no room for what the next young collection promotes, so every collection is a full one.
constexpr Percent kFullOldPool{98};
/// What two thirds of a heap take up if each part of it is a quarter garbage.
constexpr Percent kFullWithGarbage{90};

Bytes ShareOf(Bytes max, Percent percent) { return static_cast<Bytes>(static_cast<double>(max) * percent.value / 100); }

bool IsOfWholeHeap(const ThresholdSpec& spec) {
  return spec.is_default && spec.kind == ThresholdKind::kCollectionUsage && spec.pool == "old";
}

}  // namespace

bool ThresholdSpec::Matches(std::string_view pool_name, Role role) const {
  const auto* named = std::ranges::find(kThresholdRoles, pool, &RoleName::name);
  return named != kThresholdRoles.end() ? named->role == role : IsJvmPool(role) && pool == pool_name;
}

bool ThresholdSpec::TestsFootprint(Role role) const {
  return IsOfWholeHeap(*this) || (role == Role::kMetaspace && std::holds_alternative<Percent>(above));
}

std::optional<Bytes> ThresholdSpec::LimitFor(std::optional<Bytes> max, HeapShape heap) const {
  const auto* percent = std::get_if<Percent>(&above);
  if (percent == nullptr) return std::get<Bytes>(above);
  if (!max || *max <= 0) return std::nullopt;
  if (!IsOfWholeHeap(*this)) return ShareOf(*max, *percent);
  const Bytes heap_max = std::max(heap.max.value_or(0), *max);
  return std::min(ShareOf(heap_max, heap.keeps_garbage ? kFullWithGarbage : *percent), ShareOf(*max, kFullOldPool));
}

std::vector<ThresholdSpec> DefaultThresholds() {
  return {
      {"old_after_gc", "old", ThresholdKind::kCollectionUsage, Percent{85}, true},
      {"metaspace", "metaspace", ThresholdKind::kUsage, Percent{90}, true},
      {"code_cache", "code_cache", ThresholdKind::kUsage, Percent{90}, true},
      {"uncollected_heap", "old", ThresholdKind::kUsage, Percent{90}, true},
      {"direct_after_gc", "direct", ThresholdKind::kCollectionUsage, Percent{85}, true},
  };
}

}  // namespace jvm_exporter
