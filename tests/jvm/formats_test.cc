// A real Prometheus reads one JVM in each of the three formats.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/incidents.h"
#include "tests/support/prometheus.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

const Strings kAsksForProtobuf = {"--enable-feature=native-histograms"};

/// Whatever does not move in a JVM at rest, and of the others only that they are there.
std::map<std::pair<std::string, Labels>, double> Steady(const std::vector<Series>& all) {
  std::map<std::pair<std::string, Labels>, double> steady;
  for (Series one : all) {
    for (const char* label : {"job", "instance"}) one.labels.erase(label);
    const bool rests = one.name.starts_with("jvm_gc_pause_") || one.name.starts_with("jvm_gc_collection_") ||
                       one.name.starts_with("app_") || one.name.ends_with("_info") ||
                       one.name.ends_with("_max_bytes") || one.name.starts_with("jvm_gc_cause_");
    steady[{one.name, one.labels}] = rests ? one.value : 0;
  }
  return steady;
}

TEST(Formats, GivePrometheusTheSameSeriesAndValues) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xms1g", "-Xmx1g"},
           .config = "labels: {zone: \"a\\\\ \\\"é\\\"\\n\"}\nlegacy_names: true\ncollectors: {thread_counts: off}\n"
                     "rules: [{pattern: 'app<type=Odd><>(text): (.*)', name: app_text, value: 1, labels: {said: $2}, "
                     "type: COUNTER},"
                     " {pattern: 'app<'}]"});
  jvm.Run("Beans.odd");
  jvm.Run("Heap.gc 5");
  jvm.ScrapeUntil("the beans", [](const Scrape& scrape) { return scrape.Has("app_text_total"); });
  const Scrape text = jvm.FreshScrape();
  // Prometheus 2.42 cannot be told to prefer text, but it parses whatever a server sends.
  const TempDir served;
  served.Write("metrics", text.text());
  const ReservedPort port;
  const Process files({"/usr/bin/python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", served.path(),
                       std::to_string(port.number())});
  const Prometheus of_text({.targets = {port.address()}}), of_open_metrics({.targets = {jvm.port().address()}}),
      of_protobuf({.targets = {jvm.port().address()}, .flags = kAsksForProtobuf});
  const auto read = [](const Prometheus& prometheus) {
    prometheus.QueryUntil("app_text_total");
    return Steady(prometheus.Query("{__name__=~'(jvm|jmx|app|process)_.*'}"));
  };
  const auto expected = read(of_text);
  EXPECT_GT(expected.size(), 300);
  EXPECT_THAT(read(of_open_metrics), testing::ContainerEq(expected));
  EXPECT_THAT(read(of_protobuf), testing::ContainerEq(expected));
}

TEST(Formats, HaveNativeHistogramsThatPutEachPauseInItsBucket) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xms1g", "-Xmx1g"}, .config = "native_histograms: true"});
  jvm.Run("Heap.gc 10");
  jvm.Run("Heap.retain 50");
  jvm.Run("Heap.gc 10");
  const Prometheus prometheus({.targets = {jvm.port().address()}, .flags = kAsksForProtobuf});
  const std::string pauses = "jvm_gc_pause_seconds{gc='MarkSweepCompact'}";
  EXPECT_EQ(prometheus.QueryUntil("histogram_count(" + pauses + ")").at(0).value, 20);
  EXPECT_EQ(prometheus.Query("histogram_sum(" + pauses + ")").at(0).value,
            jvm.Scrape().Value("jvm_gc_pause_seconds_sum", {{"gc", "MarkSweepCompact"}}));
  EXPECT_EQ(prometheus.Query("histogram_count(jvm_stall_duration_seconds)").size(), 1);

  const json events = Events(jvm).at("events");
  const json buckets =
      json::parse(prometheus.Api("query", {{"query", pauses}})).at("result").at(0).at("histogram").at(1).at("buckets");
  ASSERT_FALSE(buckets.empty());
  for (const json& bucket : buckets) {
    const auto number = [&](int i) { return std::stod(bucket.at(i).get<std::string>()); };
    EXPECT_EQ(number(3), std::ranges::count_if(events, [&](const json& one) {
                return one.value("gc", "") == "MarkSweepCompact" && one.at("pause_seconds") > number(1) &&
                       one.at("pause_seconds") <= number(2);
              }));
  }
}

}  // namespace
}  // namespace jvm_exporter::test
