#include "hooks/rules/place.h"

#include <algorithm>
#include <utility>

#include "hooks/rules/names.h"

namespace jvm_exporter {

Place::Place(const ObjectName& bean, const Attribute& attribute, const Nesting* nesting)
    : bean_(bean),
      name_(nesting != nullptr ? nesting->name : attribute.name),
      description_(nesting != nullptr ? nesting->description : attribute.description) {
  if (nesting == nullptr) return;
  keys_ = nesting->keys;
  Properties& all = with_indexes_.emplace(bean.properties());
  for (const Nesting::Index& index : nesting->indexes) {
    std::string key = index.column;
    while (FindProperty(all, key)) key += '_';
    if (index.item) key.append("_").append(*index.item);
    const auto known = std::ranges::find(all, key, &Properties::value_type::first);
    (known != all.end() ? *known : all.emplace_back(key, "")).second = index.value;
  }
}

std::string Place::Name(bool snake_case) const { return snake_case ? SnakeCase(name_) : name_; }

std::string Place::Head(bool snake_case) const {
  constexpr std::size_t kUsualSize = 200;
  std::string head;
  head.reserve(kUsualSize);
  head.append(bean_.domain()) += '<';
  const char* separator = "";
  for (const auto& [key, value] : properties())
    head.append(std::exchange(separator, ", ")).append(key).append("=") += value;
  head += "><";
  separator = "";
  for (const std::string& key : keys_) head.append(std::exchange(separator, ", ")) += key;
  head.append(">").append(Name(snake_case)) += ": ";
  return head;
}

std::string Place::DefaultName(bool snake_case) const {
  std::string name = bean_.domain();
  if (!properties().empty()) name.append("_") += properties()[0].second;
  for (const std::string& key : keys_) name.append("_") += key;
  return name.append("_").append(Name(snake_case));
}

std::span<const Properties::value_type> Place::DefaultLabels() const {
  return std::span(properties()).subspan(properties().empty() ? 0 : 1);
}

std::string Place::DefaultHelp() const {
  std::string help = description_ && *description_ != name_ ? *description_ + " " : "";
  help.append(bean_.domain()).append(":name=").append(FindProperty(properties(), "name").value_or("null"));
  return help.append(",type=").append(FindProperty(properties(), "type").value_or("null")).append(",attribute=") +
         name_;
}

}  // namespace jvm_exporter
