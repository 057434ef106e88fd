#include "hooks/openj9/log_follower.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <fstream>
#include <random>
#include <thread>

#include "hooks/openj9/log_names.h"
#include "tests/support/scrape.h"
#include "tests/support/verbose_gc_text.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
constexpr const char* kMalformed = "jvm_exporter_verbose_gc_malformed_stanzas_total";

void Append(const std::string& path, std::string_view text) { std::ofstream(path, std::ios::app) << text; }

/// Rotates as -Xverbosegclog:name,files,cycles does, but writes each pause in two parts, cut anywhere.
class RotatingWriter {
 public:
  RotatingWriter(std::string name, int files, int cycles) : name_(std::move(name)), files_(files), cycles_(cycles) {
    Open();
  }

  /// Every other pause leaves the old pool above 500 bytes, so a crossing is lost if two are read out of order.
  void WritePause(const std::function<void()>& midway = [] {}) {
    const std::string text = GlobalPause(900, pauses_ % 2 == 0 ? 600 : 100, id_ += 2);
    const std::size_t cut = random_() % text.size();
    Append(path_, text.substr(0, cut));
    midway();
    Append(path_, text.substr(cut));
    if (++pauses_ % cycles_ != 0) return;
    Append(path_, "</verbosegc>\n");
    Open();
  }

 private:
  void Open() {
    path_ = name_ + ".00" + std::to_string(pauses_ / cycles_ % files_ + 1);
    std::ofstream(path_) << "<?xml version=\"1.0\" ?>\n\n<verbosegc>\n\n<initialized " << Stamp(id_ += 2) << " />\n";
  }

  std::string name_;
  int files_;
  int cycles_;
  std::string path_;
  int pauses_ = 0;
  int id_ = 0;
  std::mt19937 random_{7};
};

class LogFollower : public testing::Test {
 protected:
  /// Pauses by the name of each JVM, without its folder.
  static std::map<std::string, double> PausesAfterPoll(VerboseGcFollower& follower) {
    follower.Poll();
    std::map<std::string, double> pauses;
    for (const LoggedJvm& jvm : follower.Jvms())
      pauses[fs::path(jvm.name).filename()] = Scrape(*jvm.metrics).Sum(kPauses);
    return pauses;
  }

  void ExpectEachOnceAndInOrder(int pauses) {
    EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("gc.log", pauses)));
    const Scrape scrape(*follower_.Jvms().at(0).metrics);
    EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count"), pauses);
    EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total") * 2, pauses);
    EXPECT_EQ(scrape.Value(kMalformed), 0);
  }

  /// The writer stays two files short of overwriting what is unread. It never sleeps, and polls come in bursts, so that
  /// some fall within a rotation.
  void FollowAWriterOnAnotherThread(int files, int cycles) {
    constexpr int kCount = 400;
    std::atomic<int> seen = 0;
    const std::jthread writing([&](const std::stop_token& stop) {
      RotatingWriter writer(log_, files, cycles);
      for (int written = 0; written < kCount; ++written) {
        while (written - seen >= (files - 2) * cycles && !stop.stop_requested()) std::this_thread::yield();
        writer.WritePause();
      }
    });
    WaitUntil("every pause", [&] {
      for (int i = 0; i < 10; ++i) seen = static_cast<int>(PausesAfterPoll(follower_)["gc.log"]);
      return seen >= kCount;
    });
    ExpectEachOnceAndInOrder(kCount);
  }

  TempDir dir_;
  std::string log_ = dir_ / "gc.log";
  VerboseGcFollower follower_{{dir_ / "*"}, {{"left", "old", ThresholdKind::kCollectionUsage, Bytes{500}}}};
};

TEST_F(LogFollower, CountsEachPauseOnceThroughRotationAndTruncation) {
  RotatingWriter writer(log_, 3, 3);
  int written = 0;
  // The writer may be up to two files ahead without overwriting what is unread.
  for (int round = 0; round < 60; ++round) {
    for (int i = 0; i < round % 5; ++i, ++written) writer.WritePause();
    writer.WritePause([&] { follower_.Poll(); });
    ++written;
  }
  ExpectEachOnceAndInOrder(written);
}

TEST_F(LogFollower, KeepsUpWithAWriterOnAnotherThread) { FollowAWriterOnAnotherThread(4, 5); }

TEST_F(LogFollower, KeepsUpWithAWriterThatBeginsAFileForEachPause) { FollowAWriterOnAnotherThread(9, 1); }

TEST_F(LogFollower, DoesNotReadAFileBeforeOneThatWasBegunAfterTheFolderWasListed) {
  RotatedLog log({});
  RotatingWriter writer(log_, 3, 1);
  writer.WritePause();
  std::set<std::string> listed{log_ + ".001", log_ + ".002"};
  for (int i = 0; i < 2; ++i) log.CatchUp(listed);
  // It fills the second and a third, and writes over the first.
  writer.WritePause();
  writer.WritePause();
  Append(log_ + ".001", GlobalPause(900, 100, 99));
  log.CatchUp(listed);
  listed.insert(log_ + ".003");
  log.CatchUp(listed);
  const Scrape scrape(*log.metrics());
  EXPECT_EQ(scrape.Value(kPauses), 4);
  EXPECT_EQ(scrape.Value("jvm_memory_pool_collection_used_bytes"), 100);
}

TEST_F(LogFollower, ReadsASetThatHasWrappedInTheOrderWritten) {
  RotatingWriter writer(log_, 3, 3);
  for (int i = 0; i < 14; ++i) writer.WritePause();
  ExpectEachOnceAndInOrder(8);
}

TEST_F(LogFollower, NoticesATruncationEvenIfTheFileHasGrownBack) {
  dir_.Write("gc.log", GlobalPause(900, 600, 1));
  follower_.Poll();
  dir_.Write("gc.log", GlobalPause(900, 100, 3));
  follower_.Poll();
  dir_.Write("gc.log", GlobalPause(900, 600, 5) + GlobalPause(900, 100, 7));
  ExpectEachOnceAndInOrder(4);
}

TEST_F(LogFollower, FollowsCopyAndTruncateWhereTheJvmKeepsItsOffset) {
  dir_.Write("gc.log", GlobalPause(900, 600, 1));
  follower_.Poll();
  Append(log_, GlobalPause(900, 100, 3));
  fs::copy(log_, log_ + ".1");
  fs::resize_file(log_, 0);
  fs::resize_file(log_, 1'000'000);
  Append(log_, GlobalPause(900, 600, 5) + GlobalPause(900, 100, 7));
  ExpectEachOnceAndInOrder(4);
}

TEST_F(LogFollower, DoesNotReadAgainACopyThatWasMadeAfterTheFolderWasListed) {
  RotatedLog log({});
  dir_.Write("gc.log", GlobalPause(900, 600, 1));
  for (int i = 0; i < 2; ++i) log.CatchUp({log_});
  fs::copy(log_, log_ + ".1");
  dir_.Write("gc.log", GlobalPause(900, 100, 3));
  log.CatchUp({log_});
  log.CatchUp({log_, log_ + ".1"});
  EXPECT_EQ(Scrape(*log.metrics()).Value(kPauses), 2);
}

TEST_F(LogFollower, DoesNotReadAgainAFileThatWasAwayOrReplacedByItsCopy) {
  const std::string first = dir_.Write("gc.log.001", GlobalPause(900, 600, 1));
  dir_.Write("gc.log.002", GlobalPause(900, 100, 3));
  follower_.Poll();
  fs::copy(first, dir_ / ".copy");
  fs::remove(first);
  follower_.Poll();
  fs::rename(dir_ / ".copy", first);
  ExpectEachOnceAndInOrder(2);
}

TEST_F(LogFollower, GoesOnAfterARestartThatCutAStanzaShort) {
  dir_.Write("gc.log", GlobalPause(900, 600, 1) + PauseStart(3) + "<gc-start type=\"glo");
  follower_.Poll();
  dir_.Write("gc.log", GlobalPause(900, 100, 2));
  EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("gc.log", 2)));
  EXPECT_EQ(Scrape(*follower_.Jvms().at(0).metrics).Value(kMalformed), 1);
}

TEST_F(LogFollower, ShowsEachJvmFromItsFirstStanzaUntilItsFilesGo) {
  dir_.Write("a.log", "");
  dir_.Write("b.log", GlobalPause(2, 1));
  EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("b.log", 1)));
  dir_.Write("a.log", GlobalPause(2, 1));
  EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("a.log", 1), Pair("b.log", 1)));
  fs::remove(dir_ / "b.log");
  EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("a.log", 1)));
}

TEST_F(LogFollower, NamesEachProblemOnceAndFollowsTheRest) {
  EXPECT_THAT(follower_.Poll(), ElementsAre(HasSubstr("no file matches")));
  ASSERT_EQ(mkfifo((dir_ / "pipe").c_str(), 0600), 0);
  dir_.Write("other.txt", std::string(5000, 'x'));
  fs::create_symlink("nowhere", dir_ / "link");
  dir_.Write("gc.log", GlobalPause(2, 1));
  EXPECT_THAT(follower_.Poll(),
              ElementsAre(HasSubstr("link: No such file"), HasSubstr("other.txt: not a verbose GC log"),
                          HasSubstr("pipe: not a regular file")));
  EXPECT_THAT(follower_.Poll(), IsEmpty());
  EXPECT_THAT(PausesAfterPoll(follower_), ElementsAre(Pair("gc.log", 1)));
}

TEST_F(LogFollower, RefusesALogThatItWouldShowAsEmpty) {
  dir_.Write("late.log", "<verbosegc>" + std::string(100'000, '.') + GlobalPause(2, 1));
  dir_.Write("old.log", "<verbosegc>\n<initialized>\n</initialized>\n<af type=\"tenured\" id=\"1\">\n</af>");
  EXPECT_THAT(follower_.Poll(),
              ElementsAre(HasSubstr("first 64 KiB have no stanza"), HasSubstr("old verbose GC format")));
  EXPECT_THAT(follower_.Jvms(), IsEmpty());
}

TEST_F(LogFollower, LeavesOutTheOldestOfTooManyLogs) {
  for (std::size_t i = 0; i <= VerboseGcFollower::kMostJvms; ++i) dir_.Write("gc" + std::to_string(i), PauseAround(""));
  fs::last_write_time(dir_ / "gc77", fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_THAT(follower_.Poll(), ElementsAre(HasSubstr("the oldest are not followed")));
  const auto pauses = PausesAfterPoll(follower_);
  EXPECT_EQ(pauses.size(), VerboseGcFollower::kMostJvms);
  EXPECT_FALSE(pauses.contains("gc77"));
}

TEST_F(LogFollower, TakesTheRotationNumberFromWhereTheGlobSays) {
  dir_.Write("app101-gc001.xml", GlobalPause(2, 1, 1));
  dir_.Write("app101-gc002.xml", GlobalPause(2, 1, 3));
  dir_.Write("app102-gc001.xml", GlobalPause(2, 1, 1));
  VerboseGcFollower follower({dir_ / "app*-gc%seq.xml"}, {});
  EXPECT_THAT(PausesAfterPoll(follower), ElementsAre(Pair("app101-gc%seq.xml", 2), Pair("app102-gc%seq.xml", 1)));
}

TEST_F(LogFollower, TellsARotationNumberFromAProcessId) {
  EXPECT_EQ(RotatedSetName("/logs/gc.log.001"), "/logs/gc.log");
  EXPECT_EQ(RotatedSetName("verbosegc.20260102.030405.123.002.log"), "verbosegc.20260102.030405.123.log");
  for (const char* alone :
       {"verbosegc.20260102.030405.123.txt", "/none/gc.7", "/a.001.b/gc", "node001.log", ".001", ""}) {
    EXPECT_EQ(RotatedSetName(alone), alone);
  }
  dir_.Write("gc.log.099", "");
  EXPECT_EQ(RotatedSetName(log_ + ".100"), log_);
}

TEST(ReadVerboseGcFiles, JoinsARecordedRotationIntoOneJvm) {
  const std::string set = std::string(kRecordedLogs) + "omr-rotating.xml";
  const auto jvms = ReadVerboseGcFiles({set + ".003", set + ".002", set + ".001", set + ".002"}, {});
  ASSERT_EQ(jvms.size(), 1);
  EXPECT_EQ(jvms[0].name, set);
  const Scrape scrape(*jvms[0].metrics);
  EXPECT_EQ(scrape.Value(kPauses), 8);
  EXPECT_NEAR(scrape.Value("jvm_gc_pause_seconds_sum"), 0.011202 + 0.072406, 1e-9);
  EXPECT_THAT([&] { ReadVerboseGcFiles({set + ".004"}, {}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr(".004: No such file")));
}

}  // namespace
}  // namespace jvm_exporter::test
