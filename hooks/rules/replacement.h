#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/patterns/pattern.h"

namespace jvm_exporter {

/// A text with `$1` and `${name}` for a pattern's groups, as Java's Matcher.replaceAll reads it.
class Replacement {
 public:
  /// `pattern` may be null. Throws std::invalid_argument for what Java would throw at.
  Replacement(std::string_view text, const Pattern* pattern);

  [[nodiscard]] std::string Expand(std::string_view subject, const Groups& groups) const;

  /// How far into the subject the groups that it uses go.
  [[nodiscard]] std::size_t Reach(const Groups& groups) const;

 private:
  struct Part {
    std::string text;
    /// Follows the text.
    std::optional<std::size_t> group;
  };

  std::vector<Part> parts_{1};
};

}  // namespace jvm_exporter
