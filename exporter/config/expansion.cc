#include "exporter/config/expansion.h"

#include <cstdlib>
#include <stdexcept>

#include "exporter/config/wording.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLongestExpansion = 1 << 16;

/// `reference` is what stands between the braces.
std::string ValueOf(std::string_view reference) {
  const std::size_t dash = reference.find(":-");
  const std::string name(reference.substr(0, dash));
  if (!IsIdentifier(name) || reference.find("${") != reference.npos)
    throw std::invalid_argument("a '${' starts no variable: write ${NAME} or ${NAME:-default}, or $${ for the text");
  const char* value = std::getenv(name.c_str());
  if (dash != reference.npos && (value == nullptr || *value == '\0')) return std::string(reference.substr(dash + 2));
  const std::string variable = "the environment variable " + Quoted(name);
  if (value == nullptr) throw std::invalid_argument(variable + " is not set: set it, or write ${NAME:-default}");
  if (ValidText(value) != value) throw std::invalid_argument(variable + " is not UTF-8: set it anew");
  return value;
}

}  // namespace

std::string ExpandVariables(std::string_view text) {
  std::string expanded;
  for (std::size_t open = 0; (open = text.find("${")) != text.npos;) {
    expanded += text.substr(0, open);
    if (text.substr(0, open).ends_with('$')) {
      expanded += '{';
      text.remove_prefix(open + 2);
      continue;
    }
    const std::size_t close = text.find('}', open);
    expanded += ValueOf(close != text.npos ? text.substr(open + 2, close - open - 2) : "");
    if (expanded.size() > kLongestExpansion)
      throw std::invalid_argument("its variables make it too long: shorten them");
    text.remove_prefix(close + 1);
  }
  return expanded.append(text);
}

std::string EscapeVariables(std::string text) {
  for (std::size_t open = 0; (open = text.find("${", open)) != text.npos; open += 3) text.insert(open, 1, '$');
  return text;
}

}  // namespace jvm_exporter
