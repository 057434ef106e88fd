#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/config/yaml_tree.h"

namespace jvm_exporter {

/// what() is one line that names the file, line, key and remedy, and holds no secret.
struct ConfigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value in a configuration file, with its place. Each way of reading it throws ConfigError if it has another shape.
/// It refers to the file's name and tree, which must outlast it.
class Setting {
 public:
  struct Key {
    std::string_view name;
    std::function<void(const Setting&)> read;
    bool required = false;
  };

  /// With `warnings`, the file is one of jmx_exporter's, which ignores a key that is unknown or comes again. Such a key
  /// then gets a warning there, unless it may be about security.
  Setting(const std::filesystem::path& file, const YamlNode& root, std::vector<std::string>* warnings = nullptr)
      : file_(&file), warnings_(warnings), node_(&root), line_(root.line) {}

  [[noreturn]] void Fail(const std::string& problem) const;
  /// Fails if the file has no place for warnings.
  void Warn(const std::string& problem) const;

  /// The same, but its texts, and those of all that is in it, have their `${VARIABLE}`s replaced.
  [[nodiscard]] Setting Expanding() const;

  [[nodiscard]] int line() const { return line_; }
  /// Its key in the map that holds it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] YamlNode::Kind kind() const { return node_->kind; }

  /// One line of valid text, not empty, as YAML gives it but for the line break that ends a block.
  [[nodiscard]] std::string Text() const;
  /// Any valid text, exactly as YAML gives it; empty for none.
  [[nodiscard]] std::string Verbatim() const;
  [[nodiscard]] bool quoted() const { return node_->quoted; }
  /// As Text, without outer blanks, for a number, a name from a list and the like.
  [[nodiscard]] std::string Word() const;

  /// The text as an absolute path. A relative one starts from the configuration file's folder.
  [[nodiscard]] std::filesystem::path Path() const;

  /// Returns what `work` does, giving its std::invalid_argument a place.
  auto Try(const auto& work) const {
    try {
      return work();
    } catch (const std::invalid_argument& error) {
      Fail(error.what());
    }
  }

  auto As(const auto& parse) const {
    return Try([&] { return parse(Word()); });
  }

  /// A list's items. A single text counts as a list of one.
  [[nodiscard]] std::vector<Setting> Items(std::size_t most) const;

  /// A map's values, with those merged in by `<<`. No value at all counts as an empty map.
  [[nodiscard]] std::vector<Setting> Entries() const;

  /// The value of a key that the map is known to have.
  [[nodiscard]] Setting At(std::string_view key) const;

  /// Gives each of a map's values to the reader of its key. Any other key is an error, or a warning.
  void ReadKeys(const std::vector<Key>& keys) const;

 private:
  [[nodiscard]] std::string Located(const std::string& problem) const;
  /// For a key that would be ignored.
  void Overlook(const std::string& problem) const;
  [[nodiscard]] std::string Expanded() const;
  [[nodiscard]] std::string Line(std::string_view text) const;
  [[nodiscard]] Setting Child(const YamlNode& node, int line, const std::string& step) const;
  [[nodiscard]] std::vector<Setting> OwnEntries() const;

  const std::filesystem::path* file_;
  std::vector<std::string>* warnings_;
  const YamlNode* node_;
  int line_;
  bool expands_ = false;
  std::string name_;
  /// As in "thresholds[2].above".
  std::string place_;
};

}  // namespace jvm_exporter
