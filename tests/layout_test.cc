#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <set>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;
using testing::IsEmpty;

/// A folder may include its own headers, and those of the folders before it.
constexpr auto kOrder = std::to_array<std::string_view>({
    "metrics/model",    "metrics/catalog", "metrics/incidents", "metrics/heap",    "metrics/jvm",  //
    "hooks/source",     "hooks/jvm",       "hooks/process",     "hooks/hotspot",   "hooks/openj9",
    "hooks/management",                                                                                              //
    "hooks/jvmti",      "hooks/host",      "hooks/evidence",    "hooks/patterns",  "hooks/rules",   "hooks/mbeans",  //
    "exporter/config",  "exporter/format", "exporter/state",    "exporter/scrape", "exporter/page", "exporter/http",
    "exporter/push",    "exporter/agent",  "exporter/cli",      "exporter/jar",
});

struct Include {
  std::string file;
  /// As in "hooks/jvm".
  std::string folder;
  /// With its opening quote or bracket.
  std::string header;
};

std::string FolderOf(const std::string& path) { return path.substr(0, path.find('/', path.find('/') + 1)); }

std::vector<Include> Includes() {
  static const std::regex line(R"(#include (["<][^">]*))");
  std::vector<Include> all;
  for (const char* target : {"metrics", "hooks", "exporter"}) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_DIR) / target)) {
      if (!entry.is_regular_file()) continue;
      const std::string file = entry.path().lexically_relative(SOURCE_DIR);
      const std::string text = ReadFile(entry);
      for (std::sregex_iterator match(text.begin(), text.end(), line), end; match != end; ++match) {
        all.push_back({file, FolderOf(file), match->str(1)});
      }
    }
  }
  return all;
}

/// The files that include a header which begins so, outside the folders which begin in one of the allowed ways.
Strings Including(const std::vector<Include>& all, const std::string& beginning, const Strings& allowed) {
  Strings files;
  int seen = 0;
  for (const Include& include : all) {
    if (!std::regex_search(include.header, std::regex("^" + beginning))) continue;
    ++seen;
    const auto allows = [&](const std::string& folder) { return include.folder.starts_with(folder); };
    if (std::ranges::none_of(allowed, allows)) files.push_back(include.file);
  }
  EXPECT_GT(seen, 0) << beginning;
  return files;
}

TEST(Layout, HasEachFileInAKnownFolder) {
  std::set<std::string> found;
  for (const char* target : {"metrics", "hooks", "exporter"}) {
    for (const auto& entry : fs::directory_iterator(fs::path(SOURCE_DIR) / target)) {
      found.insert(entry.path().lexically_relative(SOURCE_DIR));
    }
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(kOrder));
}

TEST(Layout, HasIncludesThatPointOneWay) {
  int checked = 0;
  for (const auto& [file, folder, header] : Includes()) {
    if (!header.starts_with('"')) continue;
    ++checked;
    EXPECT_LE(std::ranges::find(kOrder, FolderOf(header.substr(1))), std::ranges::find(kOrder, folder))
        << file << " includes " << header;
  }
  EXPECT_GT(checked, 300);
}

TEST(Layout, KeepsEachLibraryWhereItBelongs) {
  const std::vector<Include> all = Includes();
  EXPECT_THAT(Including(all, "<(jni|jvmti)", {"hooks/jvm", "hooks/hotspot", "hooks/openj9", "exporter/agent"}),
              IsEmpty());
  EXPECT_THAT(Including(all, "<(civetweb|openssl)", {"exporter/http"}), IsEmpty());
  EXPECT_THAT(Including(all, "<yaml", {"exporter/config"}), IsEmpty());
}

TEST(Layout, WiresOnlyInTheEntryPoints) {
  const std::vector<Include> all = Includes();
  EXPECT_THAT(Including(all, "\"exporter/http/web_server", {"exporter/http", "exporter/agent", "exporter/cli"}),
              IsEmpty());
  EXPECT_THAT(
      Including(all, "\"hooks/(hotspot|openj9|management|jvmti|evidence|jvm/sampler)", {"hooks", "exporter/agent"}),
      IsEmpty());
  EXPECT_THAT(Including(all, "\"hooks/host/(host|dump)\\.h", {"hooks/host", "exporter/cli"}), IsEmpty());
}

}  // namespace
}  // namespace jvm_exporter::test
