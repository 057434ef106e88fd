#include <algorithm>
#include <map>

#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"
#include "metrics/incidents/event.h"

namespace jvm_exporter {
namespace {

constexpr std::int64_t kMaxThresholds = 256;
constexpr std::array kKindNames = {KindName(ThresholdKind::kUsage), KindName(ThresholdKind::kCollectionUsage)};

void CheckLength(const Setting& at, const std::string& name) {
  if (name.size() > kLongestThresholdName) at.Fail("the name is longer than 128 bytes: shorten it");
}

Declared<std::string> PoolName() {
  Shape shape{.words = "a role or a pool's name"};
  for (const RoleName& role : kThresholdRoles) shape.choices.emplace_back(role.name);
  const auto parse = [](const std::string& text) {
    // The role, written in any case, covers the pool "Metaspace" too.
    const std::string lower = LowerCase(text);
    return std::ranges::count(kThresholdRoles, lower, &RoleName::name) != 0 ? lower : text;
  };
  return Checked(Scalar<std::string>(shape, parse, std::identity()), CheckLength);
}

Declared<ThresholdSpec> ThresholdKeys() {
  using T = ThresholdSpec;
  const Shape limit{
      .words = "a percentage or a size", .pattern = "[0-9.]+ *(%|[kKmMgGtT][iI]?[bB]?|[bB])?", .may_be_number = true};
  return Keys<T>(
      {
          Key<T>("name", &T::name, Checked(AnyText(), CheckLength),
                 "The `threshold` label: unique, and at most 128 bytes.", Presence::kRequired),
          Key<T>("pool", &T::pool, PoolName(), "A name is as the JVM gives it, such as `G1 Old Gen`.",
                 Presence::kRequired),
          Key<T>("kind", &T::kind, Choice<ThresholdKind>(kKindNames),
                 "Whether it is tested at any time, or on what a collection leaves."),
          Key<T>("above", &T::above, Scalar<decltype(T::above)>(limit, ParseLimit, LimitText), "The limit.",
                 Presence::kRequired),
      },
      YAML::EmitterStyle::Flow);
}

void CheckNamesDiffer(const Setting& list, const std::vector<ThresholdSpec>& /*thresholds*/) {
  std::map<std::string, int> lines;
  for (const Setting& item : list.Items(kMaxThresholds)) {
    const Setting name = item.At("name");
    if (const auto [first, is_new] = lines.emplace(name.Text(), name.line()); !is_new) {
      name.Fail(Quoted(name.Text()) + " is already used on line " + std::to_string(first->second) + ": rename one");
    }
  }
}

}  // namespace

Declared<std::vector<ThresholdSpec>> ThresholdList() {
  return Checked(ListOf(ThresholdKeys(), kMaxThresholds), CheckNamesDiffer);
}

std::string DefaultThresholdsComment() {
  std::string text = "# No thresholds are set, so these defaults apply, each only where its pool has a max:\n";
  for (const ThresholdSpec& spec : DefaultThresholds()) {
    const bool only_uncollected = spec.kind == ThresholdKind::kUsage && spec.pool == "old";
    text += "#  - " + FlowText(ThresholdKeys().show(spec)) +
            (only_uncollected ? "  (only if nothing collects the heap)\n" : "\n");
  }
  return text;
}

}  // namespace jvm_exporter
