// `collectors:`, from what each source declares of itself.

#include <algorithm>

#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

Declared<std::int64_t> ValueOf(const OptionSpec& option, std::int64_t /*fallback*/) {
  return Count(option.least, option.most);
}

Declared<std::chrono::seconds> ValueOf(const OptionSpec& option, std::chrono::seconds /*fallback*/) {
  const auto parse = [least = option.least * 1s, most = option.most * 1s](const std::string& text) {
    const std::chrono::milliseconds duration = ParseDuration(text, least, most);
    if (duration % 1s != 0s) throw std::invalid_argument("write a whole number of seconds");
    return std::chrono::duration_cast<std::chrono::seconds>(duration);
  };
  return Scalar<std::chrono::seconds>(Duration(option.least * 1s, option.most * 1s).shape, parse, DurationText);
}

Declared<std::vector<std::string>> ValueOf(const OptionSpec& option, const std::vector<std::string>& /*fallback*/) {
  Declared<std::string> item = AnyText();
  item.read = [check = option.check_item, is_word = option.items_are_words](const Setting& at, std::string& text) {
    text = is_word ? at.Word() : at.Text();
    if (check != nullptr) at.Try([&] { check(text); });
  };
  return ListOf(std::move(item), option.most, option.least);
}

Declared<SourceSettings> OptionKey(const OptionSpec& option) {
  const auto declare = [&]<typename T>(const T& fallback) {
    const auto place = [key = option.key](auto& settings) -> auto& {
      return std::get<T>(settings.options.find(key)->second);
    };
    return Key<SourceSettings>(option.key, place, ValueOf(option, fallback), "");
  };
  return std::visit(declare, option.fallback);
}

template <typename T>
void SortByName(std::vector<Declared<T>>& keys) {
  std::ranges::sort(keys, {}, [](const Declared<T>& key) -> const std::string& { return key.shape.name; });
}

/// A switch, or keys, which switch the source on unless one of them says otherwise.
Declared<SourceSettings> SwitchOrOptions(const SourceSpec& source, const SourceSettings& defaults) {
  const auto enabled = Key<SourceSettings>("enabled", &SourceSettings::enabled, OnOrOff(), "");
  std::vector<Declared<SourceSettings>> keys;
  keys.reserve(source.options.size() + 1);
  for (const OptionSpec& option : source.options) keys.push_back(OptionKey(option));
  SortByName(keys);
  keys.insert(keys.begin(), enabled);
  Declared<SourceSettings> options = Keys(std::move(keys), YAML::EmitterStyle::Flow, {true, defaults.options});
  const auto read = [read_switch = enabled.read, read_keys = options.read, stops_openj9 = source.stops_openj9](
                        const Setting& at, SourceSettings& settings) {
    settings.enabled = true;
    settings.asked_for = stops_openj9;
    (at.kind() == YamlNode::Kind::kMap ? read_keys : read_switch)(at, settings);
  };
  return {{.kind = Shape::Kind::kEither, .parts = {enabled.shape, std::move(options.shape)}},
          read,
          source.options.empty() ? enabled.show : options.show};
}

}  // namespace

Declared<AllSourceSettings> SourceKeys(std::span<const SourceSpec> sources) {
  AllSourceSettings defaults = DefaultSettings(sources);
  std::vector<Declared<AllSourceSettings>> keys;
  for (const SourceSpec& source : sources) {
    const auto place = [name = source.name](auto& all) -> auto& { return all.find(name)->second; };
    keys.push_back(
        Key<AllSourceSettings>(source.name, place, SwitchOrOptions(source, place(defaults)), source.summary));
  }
  SortByName(keys);
  Declared<AllSourceSettings> all = Keys(std::move(keys), YAML::EmitterStyle::Block, std::move(defaults));
  for (const SourceSpec& source : sources) {
    if (source.stands_in_for.empty()) continue;
    all =
        Checked(std::move(all), [name = source.name, other = source.stands_in_for](const Setting& at, auto& settings) {
          const auto names = [&](std::string_view key) {
            return std::ranges::count(at.Entries(), key, &Setting::name) != 0;
          };
          if (settings.find(other)->second.enabled || (names(other) && !names(name)))
            settings.find(name)->second.enabled = false;
        });
  }
  return all;
}

}  // namespace jvm_exporter
