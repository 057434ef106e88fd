#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

using Replacements = std::map<std::string, std::string>;

inline std::string Replaced(std::string text, const Replacements& replacements) {
  for (const auto& [from, to] : replacements) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

/// The text of a file of the checkout, with a test's ports or shorter times in it. Throws if one has no place there.
inline std::string EditedCopy(const std::string& path, const Replacements& replacements) {
  const std::string text = ReadFile(SOURCE_DIR "/" + path);
  for (const auto& [from, to] : replacements) {
    if (text.find(from) == std::string::npos) throw std::runtime_error(std::string(path).append(" has no ") + from);
  }
  return Replaced(text, replacements);
}

}  // namespace jvm_exporter::test
