#include "hooks/patterns/pattern.h"

#include <string>
#include <utility>

#include "hooks/patterns/compiled.h"
#include "hooks/patterns/exactness.h"
#include "hooks/patterns/simplify.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMaxPatternBytes = 16384;
/// PCRE2 copies them all at each step.
constexpr std::size_t kMaxGroups = 100;

}  // namespace

Pattern::Pattern(std::string_view java_pattern) {
  using namespace patterns;
  if (java_pattern.size() > kMaxPatternBytes) Refuse("more than " + std::to_string(kMaxPatternBytes) + " bytes");
  // Joined as text, as jmx_exporter does, so that `a)|(b` is valid.
  Syntax syntax = Parse("^.*(?:" + std::string(java_pattern) + ").*$");
  if (syntax.group_count > kMaxGroups) Refuse("more than " + std::to_string(kMaxGroups) + " capturing groups");
  RefuseInexact(syntax.root);
  // Before it is simplified, so that every count is checked.
  RefuseLarge(syntax.root);
  Simplify(syntax.root);
  compiled_ = std::make_shared<const Compiled>(Compiled{.nfa = BuildNfa(syntax.root),
                                                        .matcher = Matcher(syntax.root),
                                                        .group_count = syntax.group_count,
                                                        .names = std::move(syntax.names)});
}

Pattern::Outcome Pattern::Match(std::string_view subject, Groups& groups) const {
  return compiled_->matcher.Match(subject, groups);
}

std::size_t Pattern::group_count() const { return compiled_->group_count; }

std::optional<std::size_t> Pattern::GroupNamed(std::string_view name) const {
  const auto named = compiled_->names.find(name);
  return named == compiled_->names.end() ? std::nullopt : std::optional(named->second);
}

}  // namespace jvm_exporter
