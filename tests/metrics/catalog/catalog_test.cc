#include "metrics/catalog/catalog.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "tests/support/temp_dir.h"

namespace jvm_exporter {
namespace {

TEST(Catalog, ListsEveryDeclaredFamilyOnce) {
  std::size_t declared = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(SOURCE_DIR "/metrics")) {
    const std::string text = file.is_regular_file() ? test::ReadFile(file) : "";
    for (std::size_t at = 0; (at = text.find("constexpr Family k", at + 1)) != std::string::npos;) ++declared;
  }
  std::set<std::string_view> stems;
  for (const CatalogSection& section : kCatalog) {
    for (const Family* family : section.families) {
      // OpenMetrics tells families apart by this alone.
      EXPECT_TRUE(stems.insert(family->stem()).second) << family->name;
      EXPECT_EQ(family->name.ends_with("_total"), family->type == Type::kCounter) << family->name;
      EXPECT_EQ(family->name.ends_with("_info"), family->type == Type::kInfo) << family->name;
    }
  }
  EXPECT_EQ(stems.size(), declared);
}

}  // namespace
}  // namespace jvm_exporter
