#include "exporter/config/secrets.h"

#include <cstdlib>
#include <stdexcept>

#include "exporter/config/expansion.h"
#include "exporter/config/scalars.h"

namespace jvm_exporter {
namespace {

std::string NotBlank(std::string_view value) {
  if (Trimmed(value).empty()) throw std::invalid_argument("the variable and its default are blank: set one");
  return std::string(Trimmed(value));
}

}  // namespace

Declared<std::string> Secret() {
  Declared<std::string> secret = AnyText();
  secret.show = [](const std::string& /*text*/) { return YAML::Node("<secret>"); };
  return secret;
}

std::string ResolveVariable(const std::string& text) {
  const std::string_view word = Trimmed(text);
  if (!word.starts_with("${") || !word.ends_with('}') || word == "${}") return text;
  if (word.find(":-") != word.npos) return NotBlank(ExpandVariables(word));
  const std::string name(Trimmed(word.substr(2, word.size() - 3)));
  const char* found = std::getenv(name.c_str());
  const std::string_view value = Trimmed(found != nullptr ? found : "");
  if (value.empty())
    throw std::invalid_argument("the environment variable " + Quoted(name) + " is unset or blank: set it");
  return std::string(value);
}

}  // namespace jvm_exporter
