#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "exporter/config/config.h"
#include "exporter/config/setting.h"
#include "exporter/config/shape.h"
#include "hooks/source/source_spec.h"

namespace jvm_exporter {

template <typename T>
struct Declared;

/// Every key of the configuration file.
class Schema {
 public:
  explicit Schema(std::span<const SourceSpec> sources);

  /// What an empty file means.
  static Config Defaults(std::span<const SourceSpec> sources) { return {.sources = DefaultSettings(sources)}; }

  /// Throws ConfigError. `file` names the text in errors, and relative paths start from its folder.
  /// Through the jar, an empty file means every MBean, as it does to jmx_exporter.
  [[nodiscard]] Config Parse(const std::string& text, const std::filesystem::path& file,
                             bool through_jar = false) const;

  /// The configuration as YAML. It parses as the same configuration, unless there are users: hashes are left out.
  [[nodiscard]] std::string Text(const Config& config) const;

  [[nodiscard]] const Shape& shape() const;

 private:
  Config defaults_;
  /// The keys that make a file one of jmx_exporter's.
  std::set<std::string, std::less<>> keys_of_the_peer_ = {"httpServer"};
  std::shared_ptr<const Declared<Config>> root_;
};

}  // namespace jvm_exporter
