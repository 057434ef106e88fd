#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvm_exporter {

/// A number or a text of Java's.
struct Value {
  /// kNumber is any Number but the boxed primitives, and has its text.
  enum class Kind : std::uint8_t { kWhole, kDouble, kFloat, kBoolean, kNumber, kText };

  Kind kind = Kind::kText;
  double number = 0;
  /// For kWhole, whose digits `number` may lose.
  std::int64_t whole = 0;
  std::string text{};

  [[nodiscard]] bool is_primitive() const { return kind < Kind::kNumber; }
  /// As Java prints it.
  [[nodiscard]] std::string ToString() const;

  bool operator==(const Value&) const = default;
};

/// As Java's Double.valueOf reads it.
std::optional<double> ParseJavaDouble(std::string_view text);

/// Where a value is inside a composite or a table.
struct Nesting {
  struct Index {
    std::string column;
    /// Of an index that is itself a composite.
    std::optional<std::string> item;
    std::string value;

    auto operator<=>(const Index&) const = default;
  };

  std::string name;
  std::optional<std::string> description;
  std::vector<std::string> keys;
  std::vector<Index> indexes;

  auto operator<=>(const Nesting&) const = default;
};

/// Something that reading an attribute gave.
struct Finding {
  /// A label has its text in `value`, and an error the name of its class.
  enum class What : std::uint8_t { kValue, kLabel, kUnsupported, kError };

  What what = What::kValue;
  /// Among the bean's; -1 for an error of the whole bean.
  std::int32_t attribute = 0;
  Value value{};
  /// Null for the attribute's own value.
  std::shared_ptr<const Nesting> nesting{};
};

struct Attribute {
  std::string name;
  std::string declared_type;
  std::optional<std::string> description;
  /// The bean lists this name again further on, and that one counts.
  bool is_superseded = false;
};

using Attributes = std::vector<Attribute>;

}  // namespace jvm_exporter
