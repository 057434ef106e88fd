#pragma once

// How keys are declared. One declaration says how a value is read, how it is written back and what shape it has.

#include <yaml-cpp/yaml.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exporter/config/setting.h"
#include "exporter/config/shape.h"

namespace jvm_exporter {

/// A T in the file; or, with a name in its shape, one key of a T.
template <typename T>
struct Declared {
  Shape shape;
  /// Throws ConfigError.
  std::function<void(const Setting&, T&)> read;
  /// A null node for what is left out.
  std::function<YAML::Node(const T&)> show;
};

enum class Presence : std::uint8_t { kOptional, kRequired };

/// On one line; empty for a null node.
inline std::string FlowText(const YAML::Node& node) {
  if (node.IsNull()) return "";
  YAML::Emitter out;
  out << YAML::Flow << node;
  return out.c_str();
}

/// `place` leads from an Owner, const or not, to the key's value. A pointer to a member will do.
template <typename Owner, typename T>
Declared<Owner> Key(std::string_view name, auto place, Declared<T> value, std::string_view help,
                    Presence presence = Presence::kOptional) {
  Shape shape = std::move(value.shape);
  shape.name = name;
  shape.help = help;
  shape.required = presence == Presence::kRequired;
  return {
      std::move(shape),
      [place, read = std::move(value.read)](const Setting& at, Owner& owner) { read(at, std::invoke(place, owner)); },
      [place, show = std::move(value.show)](const Owner& owner) { return show(std::invoke(place, owner)); }};
}

/// A map with these keys and no others. `defaults` is an Owner as it is before it is read.
template <typename Owner>
Declared<Owner> Keys(std::vector<Declared<Owner>> declared, YAML::EmitterStyle::value style = YAML::EmitterStyle::Block,
                     Owner defaults = {}) {
  const auto keys = std::make_shared<std::vector<Declared<Owner>>>(std::move(declared));
  const auto unread = std::make_shared<const Owner>(std::move(defaults));
  Shape shape{.kind = Shape::Kind::kKeys, .words = "keys"};
  for (const Declared<Owner>& key : *keys) {
    shape.parts.emplace_back(key.shape).fallback = [keys, &key, unread] { return FlowText(key.show(*unread)); };
  }
  const auto read = [keys](const Setting& map, Owner& owner) {
    std::vector<Setting::Key> readers;
    readers.reserve(keys->size());
    for (const Declared<Owner>& key : *keys) {
      readers.push_back({key.shape.name, [&](const Setting& at) { key.read(at, owner); }, key.shape.required});
    }
    map.ReadKeys(readers);
  };
  const auto show = [keys, style](const Owner& owner) {
    YAML::Node map(YAML::NodeType::Map);
    map.SetStyle(style);
    for (const Declared<Owner>& key : *keys) {
      if (const YAML::Node value = key.show(owner); !value.IsNull()) map.force_insert(key.shape.name, value);
    }
    return map;
  };
  return {std::move(shape), read, show};
}

template <typename T>
Declared<std::vector<T>> ListOf(Declared<T> item, std::int64_t most, std::int64_t least = 0) {
  const bool has_keys = item.shape.kind == Shape::Kind::kKeys;
  const auto read = [read_item = std::move(item.read), has_keys, least, most](const Setting& list,
                                                                              std::vector<T>& all) {
    if (has_keys && list.kind() == YamlNode::Kind::kScalar) list.Fail("write a list here, or [] for none");
    all.clear();
    for (const Setting& at : list.Items(most)) read_item(at, all.emplace_back());
    if (std::ssize(all) < least) list.Fail("the list is too short: give " + std::to_string(least));
  };
  const auto show = [show_item = std::move(item.show), has_keys](const std::vector<T>& all) {
    YAML::Node list(YAML::NodeType::Sequence);
    list.SetStyle(has_keys && !all.empty() ? YAML::EmitterStyle::Block : YAML::EmitterStyle::Flow);
    for (const T& one : all) list.push_back(show_item(one));
    return list;
  };
  const std::string words = "a list of up to " + std::to_string(most);
  return {{.kind = Shape::Kind::kList, .words = words, .least = least, .most = most, .parts = {std::move(item.shape)}},
          read,
          show};
}

/// The user chooses the keys. `check` is called with each entry, and may refuse its name.
template <typename T>
Declared<std::map<std::string, T>> MapOf(Declared<T> value, const std::string& words,
                                         const std::function<void(const Setting&)>& check = nullptr) {
  const auto read = [read_value = std::move(value.read), check](const Setting& map, std::map<std::string, T>& all) {
    for (const Setting& entry : map.Entries()) {
      if (check) check(entry);
      read_value(entry, all[entry.name()]);
    }
  };
  const auto show = [show_value = std::move(value.show)](const std::map<std::string, T>& all) {
    YAML::Node map(YAML::NodeType::Map);
    map.SetStyle(YAML::EmitterStyle::Flow);
    for (const auto& [key, one] : all) map.force_insert(key, show_value(one));
    return map;
  };
  return {{.kind = Shape::Kind::kMap, .words = words, .parts = {std::move(value.shape)}}, read, show};
}

/// Empty unless the file has it.
template <typename T>
Declared<std::optional<T>> Optional(Declared<T> value) {
  return {std::move(value.shape),
          [read = std::move(value.read)](const Setting& at, std::optional<T>& held) { read(at, held.emplace(T{})); },
          [show = std::move(value.show)](const std::optional<T>& held) { return held ? show(*held) : YAML::Node(); }};
}

/// With a rule that is tested once the whole value has been read.
template <typename T>
Declared<T> Checked(Declared<T> value, auto check) {
  value.read = [read = std::move(value.read), check](const Setting& at, T& held) {
    read(at, held);
    check(at, held);
  };
  return value;
}

/// Left out of what is written back where `is_implied` says so.
template <typename T>
Declared<T> ShownUnless(Declared<T> value, auto is_implied) {
  value.show = [show = std::move(value.show), is_implied](const T& held) {
    return is_implied(held) ? YAML::Node() : show(held);
  };
  return value;
}

/// One word, number or the like. `parse` throws std::invalid_argument with the remedy, and `write` is its inverse.
template <typename T>
Declared<T> Scalar(Shape shape, auto parse, auto write) {
  return {std::move(shape), [parse](const Setting& at, T& held) { held = at.As(parse); },
          [write](const T& held) { return YAML::Node(std::string(std::invoke(write, held))); }};
}

}  // namespace jvm_exporter
