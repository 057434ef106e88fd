#include "hooks/management/thread_grouping.h"

#include <fnmatch.h>

#include <stdexcept>
#include <string_view>
#include <utility>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLongestGroup = 100;
constexpr std::string_view kSeparators = " -_#.:";

/// Each number goes with the separators before it; one that starts the name, with those after it.
std::string WithoutNumbers(std::string_view name) {
  std::string rest;
  for (const char c : name) {
    if (c >= '0' && c <= '9') {
      rest.erase(rest.find_last_not_of(kSeparators) + 1);
    } else if (!rest.empty() || kSeparators.find(c) == std::string_view::npos) {
      rest.push_back(c);
    }
  }
  return rest;
}

}  // namespace

ThreadGrouping::ThreadGrouping(std::vector<std::string> patterns, std::size_t max_groups)
    : patterns_(std::move(patterns)), max_groups_(max_groups) {}

std::string ThreadGrouping::GroupOf(const std::string& name) {
  for (const std::string& pattern : patterns_) {
    if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return pattern;
  }
  std::string group = ValidText(WithoutNumbers(name).substr(0, kLongestGroup));
  if (!group.empty() && groups_.size() < max_groups_) groups_.insert(group);
  return groups_.contains(group) ? group : "other";
}

void CheckThreadPattern(const std::string& pattern) {
  if (pattern.empty() || pattern != ValidText(pattern)) {
    throw std::invalid_argument("write a thread's name with * for the parts that vary, as in http-*");
  }
  if (pattern.starts_with('^') || pattern.find("\\d") != std::string::npos || pattern.find(".+") != std::string::npos) {
    throw std::invalid_argument(
        "patterns are shell wildcards, not regular expressions; write * for the parts that vary");
  }
}

}  // namespace jvm_exporter
