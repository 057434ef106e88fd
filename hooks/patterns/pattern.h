#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace jvm_exporter {

/// Bytes of a subject.
struct Span {
  std::uint32_t begin = 0, end = 0;
};

/// By number, with the whole subject first. A group that took no part is empty.
using Groups = std::vector<Span>;

/// A rule's pattern P, with the meaning that `^.*(?:P).*$` has to Java's `Matcher.matches`. Immutable and thread-safe.
class Pattern {
 public:
  enum class Outcome : std::uint8_t { kNoMatch, kMatch, kGaveUp };

  /// Throws std::invalid_argument, which names what Java would reject, or what has no exact translation.
  explicit Pattern(std::string_view java_pattern);

  /// `subject` is valid UTF-8. It gives up after some milliseconds of work.
  Outcome Match(std::string_view subject, Groups& groups) const;

  /// Without the whole subject.
  [[nodiscard]] std::size_t group_count() const;
  [[nodiscard]] std::optional<std::size_t> GroupNamed(std::string_view name) const;

  struct Compiled;
  [[nodiscard]] const Compiled& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace jvm_exporter
