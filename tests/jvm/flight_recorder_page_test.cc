#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "metrics/catalog/catalog.h"
#include "tests/support/jdks.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {
namespace {

/// What the page has in backquotes, if it starts with `prefix`.
std::set<std::string> Quoted(std::string_view prefix) {
  std::istringstream page(ReadFile(SOURCE_DIR "/docs/flight-recorder.md"));
  std::set<std::string> names;
  for (std::string prose, name; std::getline(page, prose, '`') && std::getline(page, name, '`');) {
    if (name.starts_with(prefix)) names.insert(name);
  }
  return names;
}

TEST(FlightRecorderPage, NamesOnlyMetricsOfTheCatalog) {
  std::set<std::string> unknown = Quoted("jvm_");
  unknown.merge(Quoted("process_"));
  ASSERT_THAT(unknown, testing::Contains("jvm_gc_regions"));
  for (const CatalogSection& section : kCatalog) {
    for (const Family* family : section.families) unknown.erase(std::string(family->name));
  }
  EXPECT_THAT(unknown, testing::IsEmpty());
}

using FlightRecorderEvents = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(FlightRecorderEvents, Runtimes({Gc::kDefault}, {11}));

TEST_P(FlightRecorderEvents, AreAllOnThePage) {
  std::istringstream settings(ReadFile(GetParam().jdk.home / "lib/jfr/default.jfc"));
  std::set<std::string> periodic;
  for (std::string word, event; std::getline(settings, word, '"');) {
    if (word.starts_with("jdk.")) event = word;
    if (word == "period") periodic.insert(event);
  }
  EXPECT_EQ(Quoted("jdk."), periodic);
}

}  // namespace
}  // namespace jvm_exporter::test
