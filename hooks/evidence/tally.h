#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "metrics/incidents/blame.h"

namespace jvm_exporter {

/// The entries of a map, by falling `weight` of their values.
template <typename Value>
std::vector<std::pair<std::string, Value>> Heaviest(const std::map<std::string, Value>& all, auto weight) {
  std::vector<std::pair<std::string, Value>> sorted(all.begin(), all.end());
  std::ranges::stable_sort(sorted, std::greater{},
                           [&](const auto& entry) { return std::invoke(weight, entry.second); });
  return sorted;
}

/// One of the stacks whose place of blame is commonest, of those that have any code but the JDK's. Empty if none has.
inline Stack Commonest(const std::vector<Stack>& stacks) {
  std::map<std::string, std::vector<const Stack*>> by_method;
  for (const Stack& stack : stacks) {
    const Frame* place = BlameIn(stack).place;
    if (place != nullptr && !IsOfTheJdk(place->class_name))
      by_method[place->class_name + "." + place->method].push_back(&stack);
  }
  return by_method.empty() ? Stack{} : *Heaviest(by_method, std::ranges::size)[0].second[0];
}

}  // namespace jvm_exporter
