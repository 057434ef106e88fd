#include "hooks/openj9/verbose_gc_reader.h"

#include <gmock/gmock.h>
#include <malloc.h>

#include <filesystem>
#include <random>
#include <sstream>

#include "tests/support/scrape.h"
#include "tests/support/verbose_gc_text.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
constexpr const char* kMalformed = "jvm_exporter_verbose_gc_malformed_stanzas_total";
constexpr const char* kCrossings = "jvm_memory_threshold_crossings_total";
constexpr double kExact = 1e-9;

/// Feeds the text whole, or in pieces of random sizes up to `largest_piece`.
Scrape ReadLog(std::string_view text, const std::vector<ThresholdSpec>& thresholds = {},
               std::size_t largest_piece = 0) {
  JvmMetrics metrics(thresholds);
  VerboseGcReader reader(metrics);
  std::mt19937 random(largest_piece);
  while (!text.empty()) {
    const std::string piece(text.substr(0, largest_piece == 0 ? text.size() : 1 + random() % largest_piece));
    reader.Read(piece);
    text.remove_prefix(piece.size());
  }
  reader.Interrupt();
  return Scrape(metrics);
}

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) text.replace(at, from.size(), to);
  return text;
}

/// All but what depends on the time of reading.
std::map<std::pair<std::string, Labels>, double> Values(const Scrape& scrape) {
  std::map<std::pair<std::string, Labels>, double> values;
  for (const Series& series : scrape.all()) {
    if (series.name.find("_recent_") == std::string::npos) values[{series.name, series.labels}] = series.value;
  }
  return values;
}

void ExpectTotals(const Scrape& scrape, const std::map<std::string, std::string>& row) {
  const auto number = [&](const char* column) { return std::stod(row.at(column)); };
  EXPECT_EQ(scrape.Sum(kPauses), number("pauses"));
  EXPECT_NEAR(scrape.Sum("jvm_gc_pause_seconds_sum"), number("pause_ms") / 1000, kExact);
  EXPECT_EQ(scrape.Sum("jvm_safepoints_total"), number("pauses"));
  EXPECT_NEAR(scrape.Sum("jvm_safepoint_sync_seconds_total"), number("response_ms") / 1000, kExact);
  EXPECT_EQ(scrape.Sum("jvm_gc_allocation_failures_total"), number("af"));
  EXPECT_EQ(scrape.Sum("jvm_gc_allocation_failure_bytes_total"), number("af_bytes"));
  EXPECT_EQ(scrape.Sum("jvm_gc_unsatisfied_allocations_total"), number("af_failed"));
  EXPECT_EQ(scrape.Sum("jvm_gc_compactions_total"), number("compactions"));
  EXPECT_EQ(scrape.Sum("jvm_gc_cause_pauses_total", {{"cause", "System.gc()"}}), number("sys"));
  if (row.at("stall_ms") == "-") {
    EXPECT_FALSE(scrape.Has("jvm_gc_thread_stall_seconds_total"));
  } else {
    EXPECT_NEAR(scrape.Sum("jvm_gc_thread_stall_seconds_total"), number("stall_ms") / 1000, kExact);
  }
  std::map<std::string, int> collections;
  for (const Series& series : scrape.Select("jvm_gc_collection_seconds_count")) {
    if (series.value > 0) collections[series.labels.at("gc")] = static_cast<int>(series.value);
  }
  std::string by_type;
  for (const auto& [gc, count] : collections)
    by_type += (by_type.empty() ? "" : ",") + gc + "=" + std::to_string(count);
  EXPECT_EQ(by_type.empty() ? "-" : by_type, row.at("gc_end_by_type"));
}

void ExpectTotalsOfFolder(const std::filesystem::path& folder) {
  const std::vector<std::string> lines = Split(ReadFile(folder / "totals.tsv"), '\n');
  ASSERT_GT(lines.size(), 1);
  const std::vector<std::string> columns = Split(lines[0], '\t');
  for (const std::string& line : std::span(lines).subspan(1)) {
    std::map<std::string, std::string> row;
    for (const std::string& cell : Split(line, '\t')) row.emplace(columns.at(row.size()), cell);
    SCOPED_TRACE(row.at("file"));
    const std::string text = ReadFile(folder / row.at("file"));
    EXPECT_TRUE(LooksLikeVerboseGc(text));
    const Scrape whole = ReadLog(text);
    ExpectTotals(whole, row);
    EXPECT_EQ(whole.Value(kMalformed), text.find("<NULL>") != text.npos ? 1 : 0);
    for (const std::size_t largest_piece : {1, 7, 100, 5000}) {
      EXPECT_EQ(Values(ReadLog(text, {}, largest_piece)), Values(whole)) << "in pieces of up to " << largest_piece;
    }
  }
}

TEST(VerboseGcReader, GivesTheTotalsOfEachRecordedLogWholeOrInPieces) { ExpectTotalsOfFolder(kRecordedLogs); }

TEST(VerboseGcReader, GivesTheTotalsOfLogsKeptElsewhere) {
  const char* folder = std::getenv("JVM_EXPORTER_VERBOSE_GC_LOGS");
  if (folder == nullptr) GTEST_SKIP() << "JVM_EXPORTER_VERBOSE_GC_LOGS names no folder of logs with a totals.tsv";
  ExpectTotalsOfFolder(folder);
}

// The expected values were summed from the files with Python's xml.etree.
TEST(VerboseGcReader, SumsPhasesResizesAndBytesOfRecordedLogs) {
  const Scrape gencon = ReadLog(RecordedLog("omr-gencon-compact.xml"));
  EXPECT_NEAR(gencon.Sum("jvm_gc_phase_seconds_total", {{"phase", "mark"}}), 0.012443, kExact);
  EXPECT_NEAR(gencon.Sum("jvm_gc_phase_seconds_total", {{"phase", "sweep"}}), 0.000384, kExact);
  EXPECT_NEAR(gencon.Sum("jvm_gc_phase_seconds_total", {{"phase", "compact"}}), 0.014298, kExact);
  EXPECT_NEAR(gencon.Sum("jvm_gc_phase_seconds_total", {{"phase", "scavenge"}}), 0.071265, kExact);
  EXPECT_NEAR(gencon.Sum("jvm_gc_collection_seconds_sum"), 0.099575, kExact);
  EXPECT_EQ(gencon.Sum("jvm_gc_active_threads", {{"gc", "scavenge"}}), 1);
  EXPECT_EQ(gencon.Sum("jvm_memory_pool_peak_used_bytes", {{"pool", "tenured"}}), 4116176);
  EXPECT_EQ(gencon.Sum("jvm_gc_allocated_bytes_total"), 12374352);
  EXPECT_EQ(gencon.Sum("jvm_gc_freed_bytes_total"), 7964848);

  const Scrape concurrent = ReadLog(RecordedLog("omr-optavgpause.xml"));
  EXPECT_EQ(concurrent.Sum("jvm_gc_concurrent_cycles_total"), 2);
  EXPECT_EQ(concurrent.Sum("jvm_gc_concurrent_aborts_total"), 2);
  EXPECT_EQ(concurrent.Sum("jvm_gc_heap_resizes_total"), 4);
  EXPECT_EQ(concurrent.Sum("jvm_gc_heap_resize_bytes_total", {{"action", "expand"}}), 9699328);
  EXPECT_EQ(concurrent.Sum("jvm_gc_allocated_bytes_total"), 9026656);
  EXPECT_EQ(concurrent.Sum("jvm_gc_freed_bytes_total"), 2261272);
}

TEST(VerboseGcReader, ReadsTheSameHoweverTheFileWasSaved) {
  const std::string text = RecordedLog("omr-gencon-compact.xml");
  const std::string rootless = text.substr(text.find("<exclusive-start"));
  const std::map<std::string, std::string> variants = {
      {"a byte order mark", "\xEF\xBB\xBF" + text},
      {"CRLF", Replaced(text, "\n", "\r\n")},
      {"one line", Replaced(text, "\n", "")},
      {"indented", Replaced(text, "\n", "\n\t")},
      {"single quotes", Replaced(text, "\"", "'")},
      {"no root", Replaced(rootless, "</verbosegc>", "")},
      {"the application's output", Replaced(text, "\n\n", "\nINFO a < b && <c> \xff\n")},
      {"thread names in any encoding", Replaced(text, "lastname=\"\"", "lastname=\"\xe9 \xed\xa0\xbd &lt;gc-end\"")},
  };
  for (const auto& [name, variant] : variants) EXPECT_EQ(Values(ReadLog(variant)), Values(ReadLog(text))) << name;
}

TEST(VerboseGcReader, CountsEveryPauseThatEndsAfterAStartInMidFile) {
  const std::string text = RecordedLog("omr-optavgpause.xml");
  for (std::size_t start = 0; start < text.size(); start += 97) {
    const std::string rest = text.substr(start);
    const Scrape scrape = ReadLog(rest);
    EXPECT_EQ(scrape.Sum(kPauses), rest.size() - Replaced(rest, "<exclusive-end", "exclusive-end").size()) << start;
    EXPECT_EQ(scrape.Value(kMalformed), 0) << start;
  }
}

TEST(VerboseGcReader, CountsAndSkipsAMalformedStanza) {
  const std::vector<std::string> broken = {
      "<gc-start type=\"global\">\n  <mem-info free=\"1\" total=\"2\">\n",
      "<gc-end type=\"global\" durationms=\"1.0\"></gc-start>\n",
      "<gc-end type=\"global\" durat",
      "<gc-end type=\"global\" durationms=\"1.0\"><!-- ",
      "<gc-end type=\"global\" durationms=\"1.0\">&entity;</gc-end>",
      "<gc-end type=\"global\" />",
      "<exclusive-end durationms=\"soon\" />",
      "<exclusive-end durationms=\"-1.000\" />",
      "<exclusive-end durationms=\"18446744073709551.615\" />",
      "<concurrent-end type=\"<NULL>\">\n<gc-op type=\"mark\" timems=\"1.000\" />\n</concurrent-end>\n",
      "<gc-op type=\"heartbeat\"><quanta quantumCount=\"999999999\" meanTimeMs=\"1\" maxTimeMs=\"1\" /></gc-op>",
      "<gc-op type=\"mark\" timems=\"1.000\">" + std::string(StanzaParser::kLongestStanza, ' ') + "</gc-op>",
  };
  for (const std::string& stanza : broken) {
    SCOPED_TRACE(stanza.substr(0, 100));
    for (const std::size_t largest_piece : {std::size_t{0}, stanza.size() / 10}) {
      const Scrape scrape = ReadLog(GlobalPause(900, 100) + stanza + GlobalPause(800, 200), {}, largest_piece);
      EXPECT_EQ(scrape.Value(kMalformed), 1);
      EXPECT_EQ(scrape.Value(kPauses), 2);
      EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count"), 2);
      EXPECT_EQ(scrape.Value("jvm_gc_freed_bytes_total"), 800 + 600);
      EXPECT_FALSE(scrape.Has("jvm_gc_phase_seconds_total"));
    }
  }
}

TEST(VerboseGcReader, KeepsItsMemoryAndSeriesBoundedWhateverTheNames) {
  JvmMetrics metrics({});
  VerboseGcReader reader(metrics);
  const auto read = [&](int first, int count) {
    for (int i = first; i < first + count; ++i) {
      reader.Read(
          Replaced(PauseAround(Collection("@", "<mem type='@' free='1' total='2'/>", "") +
                               "<gc-op type='@' timems='1'><@ @='1'/></gc-op><@><heap-resize space='@' type='@'/>"),
                   "@", "name" + std::to_string(i)));
    }
    return mallinfo2().uordblks;
  };
  const std::size_t settled = read(0, 100);
  EXPECT_LT(read(100, 5000), settled + 20'000);
  const Scrape scrape(metrics);
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count", {{"gc", "other"}}), 5100);
  EXPECT_THAT(scrape.ValuesOf("jvm_gc_phase_seconds_total", "phase"), ElementsAre("other"));
  EXPECT_EQ(scrape.Value("jvm_gc_heap_resizes_total", {{"space", "other"}, {"action", "other"}}), 5100);
}

TEST(VerboseGcReader, RecognisesOnlyItsOwnFormat) {
  EXPECT_TRUE(LooksLikeVerboseGc("<?xml version=\"1.0\" ?>\n\n<verbosegc xmlns="));
  EXPECT_TRUE(LooksLikeVerboseGc("</mem-info>\n</gc-end>\n<cycle-end id=\"9\""));
  for (const char* other :
       {"", "<", "<html><body>", "[0.011s][info][gc] Using G1\n", "<gc-ending>", "\xca\xfe\xc0\xc0"}) {
    EXPECT_FALSE(LooksLikeVerboseGc(other)) << other;
  }
  const Scrape old_format =
      ReadLog("<verbosegc>\n<initialized>\n</initialized>\n<af type=\"tenured\" id=\"1\">\n</af>");
  EXPECT_FALSE(old_format.Has("jvm_safepoints_total"));
}

TEST(VerboseGcReader, CountsStoppingThreadsAndAPauseWithoutACollection) {
  const Scrape scrape = ReadLog(PauseAround("") + PauseAround(""));
  EXPECT_EQ(scrape.Value(kPauses, {{"gc", "other"}}), 2);
  EXPECT_FALSE(scrape.Has("jvm_gc_collection_seconds_count"));
  EXPECT_DOUBLE_EQ(scrape.Value("jvm_safepoint_sync_seconds_total"), 0.001);
  EXPECT_DOUBLE_EQ(scrape.Value("jvm_safepoint_seconds_total"), 0.011);
  EXPECT_DOUBLE_EQ(scrape.Value("jvm_safepoint_idle_seconds_total"), 0.0005);
  EXPECT_EQ(scrape.Value("jvm_safepoint_halted_threads_total"), 6);
}

TEST(VerboseGcReader, CountsAnUnsatisfiedAllocationOnceInEitherVersionsWords) {
  const std::string start = "<af-start totalBytesRequested=\"24\" />";
  const std::string unsatisfied = "<allocation-unsatisfied bytesRequested=\"24\" />";
  const Scrape scrape =
      ReadLog(PauseAround(start + unsatisfied + "<af-end success=\"false\" />") +
              PauseAround(start + unsatisfied + "<af-end />") + PauseAround(start + "<af-end success=\"false\" />") +
              PauseAround(start + "<af-end />"));
  EXPECT_EQ(scrape.Value("jvm_gc_allocation_failures_total"), 4);
  EXPECT_EQ(scrape.Value("jvm_gc_unsatisfied_allocations_total"), 3);
}

TEST(VerboseGcReader, KeepsConcurrentWorkAndPreventedCompactionsOutOfPauses) {
  const Scrape scrape = ReadLog(
      "<cycle-start type='global mark phase' /><cycle-start type='partial gc' /><concurrent-halted />"
      "<concurrent-end><gc-op type='mark increment' timems='300.000'><trace-info /></gc-op></concurrent-end>" +
      PauseAround("<gc-op type='mark increment' timems='1.000' />"
                  "<gc-op type='compact' timems='0.001'><compact-info reason='low free space' /></gc-op>"
                  "<gc-op type='scavenge' timems='1'><heap-resize type='expand' space='tenure' amount='64' count='2' />"
                  "</gc-op>"));
  EXPECT_DOUBLE_EQ(scrape.Value("jvm_gc_concurrent_phase_seconds_total", {{"phase", "mark increment"}}), 0.3);
  EXPECT_DOUBLE_EQ(scrape.Value("jvm_gc_phase_seconds_total", {{"phase", "mark increment"}}), 0.001);
  EXPECT_EQ(scrape.Value("jvm_gc_concurrent_cycles_total"), 1);
  EXPECT_EQ(scrape.Value("jvm_gc_concurrent_halts_total"), 1);
  EXPECT_EQ(scrape.Value("jvm_gc_compactions_total"), 0);
  EXPECT_EQ(scrape.Value("jvm_gc_heap_resizes_total", {{"space", "tenure"}, {"action", "expand"}}), 2);
}

const std::vector<ThresholdSpec>& BothKinds() {
  static const std::vector<ThresholdSpec> kSpecs = {{"spike", "old", ThresholdKind::kUsage, Bytes{700}},
                                                    {"left", "old", ThresholdKind::kCollectionUsage, Bytes{500}}};
  return kSpecs;
}

TEST(VerboseGcReader, CountsCrossingsOfBothKinds) {
  const Scrape scrape =
      ReadLog(GlobalPause(700, 500) + GlobalPause(701, 100) + GlobalPause(900, 600) + GlobalPause(900, 800) +
                  GlobalPause(950, 200) + PauseAround(Collection("scavenge", Tenured(200), Tenured(600))),
              BothKinds());
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "spike"}, {"pool", "tenured"}}), 3);
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "left"}}), 1);
  EXPECT_EQ(scrape.Sum("jvm_memory_threshold_exact"), 2);
  EXPECT_EQ(scrape.Value("jvm_gc_live_data_bytes"), 200);
}

TEST(VerboseGcReader, TakesTheOldPoolsGrowthInAScavengeAsPromoted) {
  const auto heap = [](const std::string& free) {
    return "<mem-info><mem type='nursery' free='0' total='200' /><mem type='tenure' free='" + free +
           "' total='800' /></mem-info>";
  };
  const Scrape scrape = ReadLog(PauseAround(Collection("scavenge", heap("600"), heap("200"))));
  EXPECT_EQ(scrape.Value("jvm_gc_promoted_bytes_total"), 400);
}

TEST(VerboseGcReader, SeesTheSpikeBetweenTwoCollectionsOfOnePause) {
  const Scrape scrape = ReadLog(PauseAround(Collection("scavenge", Tenured(600), Tenured(990)) +
                                            "<percolate-collect />" + Collection("global", Tenured(990), Tenured(100))),
                                BothKinds());
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "spike"}}), 1);
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "left"}}), 0);
  EXPECT_EQ(scrape.Value("jvm_memory_pool_peak_used_bytes"), 990);
  EXPECT_EQ(scrape.Value(kPauses, {{"gc", "global"}}), 1);
  EXPECT_EQ(scrape.Value(kPauses, {{"gc", "scavenge"}}), 0);
  EXPECT_EQ(scrape.Sum("jvm_gc_collection_seconds_count"), 2);
  EXPECT_EQ(scrape.Value("jvm_gc_percolations_total"), 1);
}

TEST(VerboseGcReader, ShowsTheCrossingOfAPauseThatNeverEnded) {
  const Scrape scrape = ReadLog(PauseStart() + CollectionStart("global", Tenured(999)), BothKinds());
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "spike"}}), 1);
  EXPECT_EQ(scrape.Sum(kPauses), 0);
}

Scrape ReadHeap(const std::string& type, const std::string& mems) {
  const std::string heap = "<mem-info free='400' total='1000'>" + mems + "</mem-info>";
  return ReadLog(
      "<initialized id='1'><attribute name='maxHeapSize' value='0x7d0' /><vmargs><vmarg name='-Dkey=secret' />"
      "</vmargs></initialized>" +
          PauseAround(Collection(type, heap, heap)),
      DefaultThresholds());
}

TEST(VerboseGcReader, NamesPoolsAsTheMxBeansDoAndLimitsTheOldOne) {
  const Scrape scrape =
      ReadHeap("global",
               "<mem type='nursery' free='50' total='200'><mem type='allocate' free='50' total='120' />"
               "<mem type='survivor' free='0' total='80' /></mem><mem type='tenure' free='350' total='800'>"
               "<mem type='soa' free='310' total='760' /><mem type='loa' free='40' total='40' /></mem>");
  EXPECT_THAT(scrape.ValuesOf("jvm_memory_pool_used_bytes", "pool"),
              ElementsAre("nursery-allocate", "nursery-survivor", "tenured-LOA", "tenured-SOA"));
  EXPECT_EQ(scrape.Value("jvm_memory_pool_used_bytes", {{"pool", "tenured-SOA"}}), 450);
  EXPECT_EQ(scrape.Value("jvm_memory_used_bytes", {{"area", "heap"}}), 600);
  EXPECT_EQ(scrape.Value("jvm_memory_max_bytes", {{"area", "heap"}}), 2000);
  EXPECT_EQ(scrape.Value("jvm_memory_pool_max_bytes", {{"pool", "tenured-SOA"}}), 2000 - 200 - 40);
  EXPECT_NEAR(scrape.Value("jvm_memory_threshold_bytes", {{"pool", "tenured-SOA"}}), 0.85 * 2000, 1);
}

TEST(VerboseGcReader, CountsAConcurrentScavengeOnceAndBothOfItsPauses) {
  const auto heap = [](const std::string& nursery) {
    return "<mem-info free='400' total='1000'><mem type='nursery' free='0' total='200'>" + nursery +
           "</mem><mem type='tenure' free='400' total='800' /></mem-info>";
  };
  const std::string at_rest =
      heap("<mem type='allocate' free='0' total='120' /><mem type='survivor' free='0' total='80' />");
  const std::string in_progress =
      heap("<mem type='allocate/survivor' free='0' total='80' /><mem type='evacuate' free='0' total='120' />");
  const Scrape scrape = ReadLog(PauseAround(Collection("scavenge", at_rest, in_progress)) +
                                PauseAround(Collection("scavenge", in_progress, at_rest), 3));
  const Labels scavenge = {{"gc", "scavenge"}};
  EXPECT_EQ(scrape.Value(kPauses, scavenge), 2);
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count", scavenge), 1);
  EXPECT_NEAR(scrape.Value("jvm_gc_collection_seconds_sum", scavenge), 0.004, kExact);
}

TEST(VerboseGcReader, KeepsToTheOnePoolThatTheMxBeansHaveInTheirOldMode) {
  JvmMetrics metrics(DefaultThresholds());
  metrics.heap().SetLimits(metrics.heap().AddPool("Java heap", Role::kOld), {0, 1000});
  VerboseGcReader(metrics, VerboseGcOrigin::kThisJvm).Read(GlobalPause(990, 900));
  const Scrape scrape(metrics);
  EXPECT_THAT(scrape.ValuesOf("jvm_memory_pool_used_bytes", "pool"), ElementsAre("Java heap"));
  EXPECT_EQ(scrape.Value("jvm_gc_live_data_bytes"), 900);
  EXPECT_EQ(scrape.Value(kCrossings), 1);
}

TEST(VerboseGcReader, TakesTheHeapFromItsTotalWherePoolsAreNotWritten) {
  const std::vector<ThresholdSpec> heap = {{"heap", "heap", ThresholdKind::kUsage, Bytes{599}}};
  const std::map<std::string, std::string> mems_by_pool = {
      {"balanced-eden", "<mem type='eden' free='0' total='100' />"},
      {"tenured",
       "<mem type='nursery' free='0' total='200'><mem type='allocate/survivor' free='0' total='80' />"
       "<mem type='evacuate' free='0' total='120' /></mem><mem type='tenure' free='400' total='800' />"},
  };
  for (const auto& [pool, mems] : mems_by_pool) {
    const std::string levels = "<mem-info free='400' total='1000'>" + mems + "</mem-info>";
    const Scrape scrape = ReadLog(PauseAround(Collection("global", levels, levels)), heap);
    EXPECT_THAT(scrape.ValuesOf("jvm_memory_pool_used_bytes", "pool"), ElementsAre(pool));
    EXPECT_THAT(scrape.Select("jvm_memory_pool_max_bytes"), IsEmpty());
    EXPECT_EQ(scrape.Value(kCrossings), 1) << pool;
  }
}

TEST(VerboseGcReader, CountsMetronomesQuantaAndSynchronousCollections) {
  const Scrape scrape = ReadLog(
      "<cycle-start type='global' /><gc-op type='heartbeat'>"
      "<quanta quantumCount='10' minTimeMs='1.000' meanTimeMs='3.000' maxTimeMs='12.000' />"
      "<exclusiveaccess-info meanTimeMs='0.100' /></gc-op><gc-op type='syncgc' timems='70.000'>"
      "<syncgc-info reason='out of memory' exclusiveaccessTimeMs='1.000' /></gc-op><cycle-end type='global' />");
  EXPECT_EQ(scrape.Value(kPauses, {{"gc", "global"}}), 11);
  EXPECT_NEAR(scrape.Value("jvm_gc_pause_seconds_sum"), 0.1, kExact);
  EXPECT_NEAR(scrape.Value("jvm_safepoint_sync_seconds_total"), 0.002, kExact);
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count"), 1);
  EXPECT_EQ(scrape.Value("jvm_gc_allocation_failures_total"), 1);
}

TEST(VerboseGcReader, DatesEventsByTheLogsOwnLocalTime) {
  std::tm written{.tm_sec = 5, .tm_min = 4, .tm_hour = 3, .tm_mday = 2, .tm_mon = 0, .tm_year = 126, .tm_isdst = -1};
  EXPECT_NEAR(ReadLog(GlobalPause(2, 1)).Value("jvm_gc_last_collection_timestamp_seconds"),
              static_cast<double>(std::mktime(&written)) + 0.678, 1e-4);
}

}  // namespace
}  // namespace jvm_exporter::test
