#pragma once

#include <utility>

#include "exporter/config/declaration.h"
#include "exporter/config/expansion.h"

namespace jvm_exporter {

// NOLINTBEGIN(misc-no-recursion): the depth is that of our own declarations.
inline void AllowVariables(Shape& shape) {
  if (!shape.pattern.empty()) shape.pattern += R"(|.*\$\{.*)";
  for (Shape& part : shape.parts) AllowVariables(part);
}

inline void EscapeVariablesIn(YAML::Node node) {
  if (node.IsScalar()) node = EscapeVariables(node.Scalar());
  for (const auto& part : node) EscapeVariablesIn(node.IsMap() ? part.second : static_cast<const YAML::Node&>(part));
}
// NOLINTEND(misc-no-recursion)

/// Its values may have `${NAME}` and `${NAME:-default}`. They are replaced after parsing, so they add no structure.
template <typename T>
Declared<T> WithVariables(Declared<T> value) {
  AllowVariables(value.shape);
  value.read = [read = std::move(value.read)](const Setting& at, T& held) { read(at.Expanding(), held); };
  value.show = [show = std::move(value.show)](const T& held) {
    YAML::Node node = show(held);
    EscapeVariablesIn(node);
    return node;
  };
  return value;
}

}  // namespace jvm_exporter
