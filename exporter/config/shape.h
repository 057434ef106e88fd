#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace jvm_exporter {

/// What may be written at one place of the file. The reference page and the JSON Schema are made from it.
struct Shape {
  enum class Kind : std::uint8_t {
    kText,
    kSwitch,
    kCount,
    /// Each item is like the one part. A single text counts as a list of one.
    kList,
    /// The user chooses the keys, and each value is like the one part.
    kMap,
    /// The parts are its keys.
    kKeys,
    /// Any one of the parts.
    kEither,
    kAnything,
  };

  Kind kind = Kind::kText;
  /// What to write, for people, as in "a duration from 10ms to 1m".
  std::string words{};
  /// A regular expression that all good text matches, in the subset that JSON Schema has; empty for any.
  std::string pattern{};
  /// Whether good text may be a bare whole number, which an editor sees as no string.
  bool may_be_number = false;
  /// What an editor may offer.
  std::vector<std::string> choices{};
  /// The bounds of a count, or of a list's length.
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::vector<Shape> parts{};

  // Of a key.
  std::string name{};
  std::string help{};
  bool required = false;
  /// Its default as YAML; empty if it has none.
  std::function<std::string()> fallback{};
};

}  // namespace jvm_exporter
