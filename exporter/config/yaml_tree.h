#pragma once

#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

namespace jvm_exporter {

struct YamlNode {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  /// Counted from 1.
  int line = 1;
  std::string text;
  /// Whether the text is in quotes or a block.
  bool quoted = false;
  /// A list's items, or a map's keys and values in turn. An alias is the node that it names, and never an ancestor.
  std::vector<const YamlNode*> children;
};

/// Text that is not one well-formed YAML document of modest size.
struct YamlError : std::runtime_error {
  YamlError(int line, const std::string& message) : std::runtime_error(message), line(line) {}
  int line;
};

/// One YAML document. YAML::Load is not used because it lets through what would lose a user's keys in silence (a second
/// document, an open quote), and can hang or exhaust a thread's stack.
class YamlTree {
 public:
  /// Throws YamlError.
  explicit YamlTree(std::string text);
  YamlTree(const YamlTree&) = delete;
  YamlTree& operator=(const YamlTree&) = delete;

  /// A null node if the document is empty.
  [[nodiscard]] const YamlNode& root() const { return nodes_.front(); }

 private:
  std::deque<YamlNode> nodes_;
};

}  // namespace jvm_exporter
