#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "exporter/config/declaration.h"

// For the keys that hold passwords.

namespace jvm_exporter {

/// Text that is never written back.
Declared<std::string> Secret();

/// The trimmed value of the environment variable if all of `text` is `${NAME}`, as in jmx_exporter, or
/// `${NAME:-default}`; otherwise `text`. Throws std::invalid_argument if the variable is unset or blank.
std::string ResolveVariable(const std::string& text);

/// For a map with a secret in it. A stray comma or a missing colon turns a password into a key without a value, so the
/// error does not name such a key.
template <typename T>
Declared<T> Discreet(Declared<T> map) {
  map.read = [read = std::move(map.read), keys = map.shape.parts](const Setting& at, T& held) {
    for (const Setting& entry : at.Entries()) {
      if (entry.kind() != YamlNode::Kind::kNull || std::ranges::count(keys, entry.name(), &Shape::name) != 0) continue;
      at.Fail("line " + std::to_string(entry.line()) + " has a key with no value: write 'key: \"value\"'");
    }
    read(at, held);
  };
  return map;
}

}  // namespace jvm_exporter
