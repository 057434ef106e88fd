#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

/// The files of a folder that include a header whose name begins in one of the given ways.
std::vector<std::string> Including(const std::string& folder, const std::vector<std::string>& beginnings) {
  std::vector<std::string> files;
  for (const auto& file : std::filesystem::recursive_directory_iterator(SOURCE_DIR "/" + folder)) {
    const std::string text = file.is_regular_file() ? ReadFile(file) : "";
    for (const std::string& beginning : beginnings) {
      if (text.find("#include " + beginning) != std::string::npos) files.push_back(file.path());
    }
  }
  return files;
}

TEST(Layout, HasIncludesThatPointOneWay) {
  ASSERT_THAT(Including("hooks", {"\"metrics/"}), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(Including("metrics", {"\"hooks/", "\"exporter/", "\"..", "<jni", "<jvmti", "<civetweb", "<yaml"}),
              testing::IsEmpty());
  EXPECT_THAT(Including("hooks", {"\"exporter/", "\"..", "<civetweb", "<yaml"}), testing::IsEmpty());
}

}  // namespace
}  // namespace jvm_exporter::test
