#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace jvm_exporter::test {

/// A fresh directory that goes, with all that is in it, when this object does.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

  /// Writes a file, making the folders in its name, and returns its path.
  std::string Write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// Empty if the file cannot be read.
std::string ReadFile(const std::filesystem::path& path);

}  // namespace jvm_exporter::test
