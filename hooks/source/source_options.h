#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace jvm_exporter {

using OptionValue = std::variant<std::int64_t, std::chrono::seconds, std::vector<std::string>>;

/// One option of a source, as the configuration file offers it.
struct OptionSpec {
  std::string_view key;
  /// The default, which also gives the option its type.
  OptionValue fallback;
  /// The bounds of a number, of a duration in seconds, or of a list's length.
  std::int64_t least = 0;
  std::int64_t most = 0;
  /// Throws std::invalid_argument, with the remedy, for an item of a list that the source cannot use.
  void (*check_item)(const std::string&) = nullptr;
  /// Whether blanks around an item mean nothing, even in quotes.
  bool items_are_words = false;
};

inline OptionSpec PeriodOption(int seconds) { return {"period", std::chrono::seconds(seconds), 1, 86400}; }
inline OptionSpec MaxSeriesOption() { return {"max_series", std::int64_t{200}, 1, 2000}; }
inline OptionSpec NamesOption(void (*check)(const std::string&)) {
  return {"names", std::vector<std::string>{}, 0, 100, check, true};
}

/// How one source is configured. It has a value of the right type for each of the source's options.
struct SourceSettings {
  bool enabled = true;
  std::map<std::string, OptionValue, std::less<>> options;
  /// Whether the file names the source. It is kept only for those that SourceSpec::stops_openj9.
  bool asked_for = false;

  template <typename T>
  [[nodiscard]] const T& Get(const std::string& key) const {
    return std::get<T>(options.at(key));
  }

  /// A default that is written out is the same setting.
  bool operator==(const SourceSettings& other) const { return enabled == other.enabled && options == other.options; }
};

/// By source name, with an entry for every source.
using AllSourceSettings = std::map<std::string, SourceSettings, std::less<>>;

}  // namespace jvm_exporter
