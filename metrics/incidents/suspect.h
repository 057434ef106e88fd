#pragma once

// Evidence as plain values. It holds names from code and the leading word of a thread's name, never values or messages.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "metrics/model/units.h"

namespace jvm_exporter {

struct Frame {
  /// As in "com.shop.OrderCache".
  std::string class_name;
  std::string method;
  /// 0 if it is not known.
  int line = 0;

  /// As in "com.shop.OrderCache.remember:41".
  [[nodiscard]] std::string Text() const {
    return class_name + "." + method + (line > 0 ? ":" + std::to_string(line) : "");
  }
};

/// The innermost frame first.
using Stack = std::vector<Frame>;

struct Suspect {
  using Fact = std::pair<std::string_view, std::variant<std::int64_t, double, std::string>>;

  /// A literal, as are the names of the facts; docs/evidence.md lists them.
  std::string_view kind;
  /// For a person. It becomes a label, so keep changing numbers out of it.
  std::string text;
  std::optional<Frame> place{};
  std::vector<Fact> facts{};
  Stack stack{};
};

/// The likeliest first.
using Suspects = std::vector<Suspect>;

/// What is left of the sampled objects of one class and stack, scaled up to all that they stand for.
struct Survivors {
  std::string object_class;
  Stack stack;
  std::int64_t objects = 0;
  Bytes bytes = 0;
};

using HeapProfile = std::vector<Survivors>;

}  // namespace jvm_exporter
