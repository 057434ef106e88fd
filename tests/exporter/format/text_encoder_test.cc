#include "exporter/format/text_encoder.h"

#include <gmock/gmock.h>

#include <cmath>

#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"
#include "tests/support/fixed_subject.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr Family kGauge{"a_bytes", Type::kGauge, {"x"}, "Say \"a\\b\"\nagain."};
constexpr Family kCounter{"b_seconds_total", Type::kCounter, {}, "B."};
constexpr Family kInfo{"c_info", Type::kInfo, {"x", "y"}, "C."};
constexpr Family kSummary{"d", Type::kSummary, {"x"}, "D."};
constexpr Family kHistogram{"e", Type::kHistogram, {}, "E."};

Snapshot EveryType() {
  Snapshot snapshot;
  snapshot.Add(kGauge, {"q\"\\\n€"}, -1);
  snapshot.Add(kCounter, {}, 0.07);
  snapshot.Add(kInfo, {"1", ""}, 1);
  snapshot.NewSeries(kSummary, {"1"}).summary = {.sample_count = 2, .sample_sum = 0.5};
  snapshot.NewSeries(kHistogram, {}).histogram = {3, 70, {{1, 0.0001}, {2, 1}, {3, HUGE_VAL}}};
  return snapshot;
}

/// Every sample as Python's strict parser reads it, one a line.
std::string ParseOpenMetrics(const std::string& text) {
  const Finished python = RunCommand({"/usr/bin/python3", "-X", "utf8", "-c", R"(
import sys
from prometheus_client.openmetrics.parser import text_string_to_metric_families as parse
for family in parse(sys.stdin.read()):
    for sample in family.samples:
        print(sample.name, *sample.labels.values(), sample.value))"},
                                     text);
  EXPECT_EQ(python.status, 0) << python.err;
  return python.out;
}

TEST(Exposition, WritesPrometheusText) {
  EXPECT_EQ(Encode(EveryType()), R"(# HELP a_bytes Say "a\\b"\nagain.
# TYPE a_bytes gauge
a_bytes{x="q\"\\\n€"} -1
# HELP b_seconds_total B.
# TYPE b_seconds_total counter
b_seconds_total 0.07
# HELP c_info C.
# TYPE c_info gauge
c_info{x="1",y=""} 1
# HELP d D.
# TYPE d summary
d_count{x="1"} 2
d_sum{x="1"} 0.5
# HELP e E.
# TYPE e histogram
e_bucket{le="0.0001"} 1
e_bucket{le="1.0"} 2
e_bucket{le="+Inf"} 3
e_count 3
e_sum 70
)");
  const Finished promtool = RunCommand({"promtool", "check", "metrics"}, Encode(EveryType()));
  EXPECT_EQ(promtool.status, 0) << promtool.err;
}

TEST(Exposition, WritesOpenMetricsThatAStrictParserReadsBack) {
  const std::string text = Encode(EveryType(), kOpenMetrics);
  EXPECT_THAT(text, HasSubstr("# TYPE b_seconds counter\n# UNIT b_seconds seconds\nb_seconds_total 0.07\n"));
  EXPECT_THAT(text, HasSubstr("# TYPE c_info gauge\n"));
  EXPECT_EQ(ParseOpenMetrics(text),
            "a_bytes q\"\\\n€ -1\nb_seconds_total 0.07\nc_info 1  1\nd_count 1 2\nd_sum 1 0.5\n"
            "e_bucket 0.0001 1\ne_bucket 1.0 2\ne_bucket +Inf 3\ne_count 3\ne_sum 70\n");
  EXPECT_EQ(Encode({}, kOpenMetrics), "# EOF\n");
}

TEST(Exposition, WritesNumbersExactlyAndBriefly) {
  const std::vector<std::pair<double, std::string>> cases = {
      {17179869184, "17179869184"},
      {1798217275.125, "1798217275.125"},
      {0.00012345678901234567, "0.00012345678901234567"},
      {2.5e-7, "2.5e-07"},
      {0x1p63, "9.223372036854776e+18"},
      {-1.7976931348623157e308, "-1.7976931348623157e+308"},
      {-HUGE_VAL, "-Inf"},
      {std::nan(""), "NaN"},
  };
  for (const auto& [value, text] : cases) {
    Snapshot snapshot;
    snapshot.Add(kCounter, {}, value);
    EXPECT_THAT(Encode(snapshot), EndsWith(" " + text + "\n"));
  }
}

TEST(Exposition, GathersEachFamilyOfEveryType) {
  using enum Type;
  const auto encode = [](const Format& format) {
    const std::unique_ptr<Encoder> encoder = format.new_encoder();
    // The last has a name of the first with another type.
    const std::tuple<const char*, Type, const char*> all[] = {
        {"hits_total", kCounter, "a"}, {"sent", kCounter, "a"}, {"seconds", kGauge, "\""},
        {"raw", kUntyped, "a"},        {"wait", kSummary, "a"}, {"hits_total", kCounter, "b"},
        {"hits_total", kGauge, "c"}};
    for (const auto& [name, type, label] : all) {
      prometheus::ClientMetric series{.label = {{"bean", label}}};
      series.counter.value = series.gauge.value = series.untyped.value = 7;
      series.summary = {2, 3, {{0.5, 1}}};
      encoder->Add({name, type, {}, "Help."}, {{{"pid", "1"}}}, {&series, 1});
    }
    return encoder->Finish();
  };
  EXPECT_EQ(ParseOpenMetrics(encode(kOpenMetrics)),
            "hits_total 1 a 7\nhits_total 1 b 7\nsent 1 a 7\nseconds 1 \" 7\nraw 1 a 7\n"
            "wait 1 a 0.5 1\nwait_count 1 a 2\nwait_sum 1 a 3\n");
  EXPECT_THAT(encode(kPrometheusText),
              testing::AllOf(HasSubstr("# TYPE sent counter\n"), HasSubstr("# TYPE raw untyped\n")));
}

TEST(LegacyNames, StandBesideTheCurrentOnesInBothFormats) {
  Snapshot snapshot;
  snapshot.Add(family::kAreaUsed, {"heap"}, 5);
  snapshot.Add(family::kPoolMax, {"Eden"}, -1);
  snapshot.Add(family::kRuntimeInfo, {"r", "v", "17"}, 1);
  snapshot.Add(family::kClassesCurrent, {}, 400);
  snapshot.Add(family::kClassesLoaded, {}, 450);
  const ScrapeOptions legacy{.legacy_names = true};

  EXPECT_EQ(ParseOpenMetrics(Encode(snapshot, kOpenMetrics, legacy)),
            "jvm_memory_used_bytes heap 5\njvm_memory_bytes_used heap 5\n"
            "jvm_memory_pool_max_bytes Eden -1\njvm_memory_pool_bytes_max Eden -1\n"
            "jvm_runtime_info r v 17 1\njvm_info r v 17 1\n"
            "jvm_classes_currently_loaded 400\njvm_classes_loaded 400\njvm_classes_loaded_total 450\n");
  EXPECT_THAT(Encode(snapshot, kPrometheusText, legacy), HasSubstr("# TYPE jvm_classes_loaded_total counter\n"));
  EXPECT_EQ(Scrape(Encode(snapshot, kPrometheusText, legacy)).Value("jvm_classes_loaded"), 400);
}

}  // namespace
}  // namespace jvm_exporter::test
