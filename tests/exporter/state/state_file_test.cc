#include "exporter/state/state_file.h"

#include <gmock/gmock.h>

#include "exporter/format/events_json.h"
#include "exporter/format/report.h"
#include "exporter/state/ending.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string VersionOne() { return ReadFile(SOURCE_DIR "/tests/exporter/state/version_1.jsonl"); }

TEST(StateFile, ThatIsCutAnywhereGivesWhatIsWholeOrAnError) {
  const TempDir dir;
  const std::string whole = VersionOne();
  for (std::size_t size = 0; size < whole.size(); size += 37) {
    const std::string text = whole.substr(0, size), path = dir.Write("cut", text);
    if (size <= whole.find('}')) {
      EXPECT_THAT([&] { ReadStateFile(path); }, ThrowsMessage<std::runtime_error>(HasSubstr("is damaged")));
    } else {
      EXPECT_EQ(ReadStateFile(path)->incidents.size(), size < whole.find('\n', kStateHeadSize) ? 0
                                                       : size < whole.size() - 1               ? 1
                                                                                               : 2);
    }
  }
}

TEST(StateFile, OfALaterVersionOrOfEndlessNestingIsRefused) {
  const TempDir dir;
  EXPECT_THAT([&] { ReadStateFile(dir.Write("a", R"({"jvm_exporter_state":2})")); },
              ThrowsMessage<std::runtime_error>(HasSubstr("later version")));
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  EXPECT_THROW(ReadStateFile(dir.Write("b", deep)), std::runtime_error);
  EXPECT_EQ(
      ReadStateFile(dir.Write("c", VersionOne() + R"({"type":"stall","time":1,"x":)" + deep + "}"))->incidents.size(),
      3);
}

TEST(StateFile, IsBoundedAndKeepsTheLatestOfEachType) {
  EventStore events(512);
  Casebook casebook(events);
  events.Push({.what = DeadlockEvent{2}});
  for (int hour = 1; hour <= 32; ++hour) {
    casebook.Attach(events.Push({.time = WallTime(hour * 1h), .what = StallEvent{hour * 1s}}),
                    Suspects{{"holder", std::string(50'000, 'x')}});
  }
  const std::string body = StateBody(events.Incidents(), casebook);
  EXPECT_LE(kStateHeadSize + body.size(), kLargestStateFile);
  EXPECT_THAT(body, testing::AllOf(HasSubstr("deadlock"), HasSubstr(R"("duration_seconds":32.0)")));
}

TEST(Ending, AtTheContainersLimitIsOutOfMemoryButAFullHeapAloneIsNot) {
  PastRun past{.run = {.vitals = {.heap_after_gc = 99, .heap_max = 100, .container_used = 80, .container_limit = 100}}};
  EXPECT_EQ(JudgeEnding(past).reason, "killed");
  past.run.vitals.container_used = 99;
  EXPECT_EQ(JudgeEnding(past).reason, "out_of_memory");
}

TEST(Ending, IsNoCrashForTheLogOfAnotherRunWithTheSamePid) {
  const TempDir dir;
  const std::string log = dir.Write("hs_err.log", "#  SIGSEGV (0xb) at pc=0x1, pid=1, tid=7\n");
  const WallTime now = std::chrono::system_clock::now();
  PastRun past{.run = {{.pid = 1, .started = now - 1h, .crash_logs = {log}}, {.time = now}}};
  EXPECT_EQ(JudgeEnding(past).reason, "crash");
  EXPECT_EQ(JudgeEnding(past, now - 1min).reason, "killed");
  past.run.identity.started = past.run.vitals.time = now + 5s;
  EXPECT_EQ(JudgeEnding(past).reason, "killed");
}

TEST(Report, KeepsTextFromTheJvmAsText) {
  EventStore events(32);
  Casebook casebook(events);
  casebook.Attach(events.Push({.what = DeadlockEvent{2}}), Suspects{{"deadlock", "a\x1b[2J\n{threads} [b]"}});
  EventsJson json({});
  json.Add({}, events.Read(), &casebook);
  EXPECT_THAT(Report(std::move(json).Finish()), HasSubstr("2 threads are deadlocked\n  1. a?[2J?{threads} [b]\n"));
}

}  // namespace
}  // namespace jvm_exporter::test
