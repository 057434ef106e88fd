#include "exporter/http/query.h"

#include <civetweb.h>

#include <algorithm>
#include <utility>

#include "exporter/http/tokens.h"

namespace jvm_exporter {
namespace {

std::string Decoded(std::string_view encoded) {
  std::string text(encoded);
  const int size = static_cast<int>(encoded.size());
  text.resize(static_cast<std::size_t>(mg_url_decode(text.c_str(), size, text.data(), size + 1, 1)));
  return text;
}

}  // namespace

Query::Query(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view value = TakeToken(encoded, '&');
    std::string key = Decoded(TakeToken(value, '='));
    if (value.empty()) continue;
    if (key == "name[]") {
      names_.insert(Decoded(value));
    } else {
      labels_.push_back({std::move(key), Decoded(value)});
    }
  }
}

std::string Query::ValueOf(std::string_view key) const {
  const auto found = std::ranges::find(labels_, key, &Label::name);
  return found != labels_.end() ? found->value : "";
}

std::string Query::Take(std::string_view key) {
  std::string value = ValueOf(key);
  std::erase_if(labels_, [key](const Label& one) { return one.name == key; });
  return value;
}

bool Query::Selects(LabelSpan labels) const {
  return labels.empty() || std::ranges::all_of(labels_, [labels](const Label& wanted) {
           return std::ranges::find(labels, wanted) != labels.end();
         });
}

}  // namespace jvm_exporter
