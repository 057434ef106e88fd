#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "metrics/heap/records.h"

namespace jvm_exporter {

enum class ThresholdKind : std::uint8_t { kUsage, kCollectionUsage };

constexpr std::string_view KindName(ThresholdKind kind) {
  return kind == ThresholdKind::kUsage ? "usage" : "collection_usage";
}

struct RoleName {
  std::string_view name;
  Role role;
};

/// The roles that a threshold may give in place of a pool's name.
inline constexpr std::array<RoleName, 6> kThresholdRoles = {{
    {"heap", Role::kHeap},
    {"old", Role::kOld},
    {"metaspace", Role::kMetaspace},
    {"code_cache", Role::kCodeCache},
    {"direct", Role::kDirect},
    {"container", Role::kContainer},
}};

/// A share of a pool's max, from 0 to 100.
struct Percent {
  double value = 0;
  bool operator==(const Percent&) const = default;
};

/// What a default's limit in the old pool depends on, besides that pool's max.
struct HeapShape {
  std::optional<Bytes> max;
  /// Whether the collector leaves a part of the heap alone until a quarter of it is garbage, however full the heap is.
  bool keeps_garbage = false;

  bool operator==(const HeapShape&) const = default;
};

/// A threshold as configured, before it is matched with pools.
struct ThresholdSpec {
  std::string name;
  /// A name from kThresholdRoles, spelt as there, or else a pool's name.
  std::string pool;
  ThresholdKind kind = ThresholdKind::kUsage;
  std::variant<Percent, Bytes> above;
  /// A default is left out in silence where it does not apply. A default `usage` threshold applies to a heap pool only
  /// if nothing collects it, because healthy collectors fill a pool before they collect it. A default
  /// `collection_usage` threshold on `old` is a share of the whole heap, but fits into the old pool.
  bool is_default = false;

  [[nodiscard]] bool Matches(std::string_view pool_name, Role role) const;

  /// Whether it is tested on Reading::footprint, in a pool that it matches.
  [[nodiscard]] bool TestsFootprint(Role role) const;

  /// The limit in a pool with this max; nothing for a percentage of a max that is undefined or unknown.
  [[nodiscard]] std::optional<Bytes> LimitFor(std::optional<Bytes> max, HeapShape heap = {}) const;

  bool operator==(const ThresholdSpec&) const = default;
};

std::vector<ThresholdSpec> DefaultThresholds();

}  // namespace jvm_exporter
