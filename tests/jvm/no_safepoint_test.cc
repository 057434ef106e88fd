#include <gmock/gmock.h>
#include <sys/stat.h>

#include <sstream>
#include <utility>

#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A JVM that logs each time that it stops all threads, or one, and has no reason of its own to: no timer, no
/// collection and no compiled code. The log goes to stdout, because JDK 8 does not flush a file of it.
class WatchedJvm : public Jvm {
 public:
  explicit WatchedJvm(const Runtime& runtime, const JvmOptions& options = {})
      : Jvm(runtime, Watched(runtime.jdk, options)) {}

  /// The lines of the log since the last call.
  Strings NewStops() {
    const std::string text = process().Stdout();
    std::istringstream in(text.substr(std::exchange(seen_, text.size())));
    Strings lines;
    for (std::string line; std::getline(in, line);) {
      if (!line.starts_with("reply ")) lines.push_back(line);
    }
    return lines;
  }

 private:
  static JvmOptions Watched(const Jdk& jdk, JvmOptions options) {
    Strings& flags = options.flags;
    flags.insert(flags.end(), {"-XX:+UnlockDiagnosticVMOptions", "-XX:GuaranteedSafepointInterval=0", "-Xmx512m",
                               "-Xmn400m", "-Xint"});
    // Each of these exists in some versions only.
    flags.insert(flags.end(), {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:GuaranteedAsyncDeflationInterval=0",
                               "-XX:MonitorUsedDeflationThreshold=0"});
    if (jdk.version <= 11) flags.emplace_back("-XX:BiasedLockingStartupDelay=0");
    flags.emplace_back(jdk.version == 8 ? "-XX:+PrintGCApplicationStoppedTime" : "-Xlog:safepoint,handshake");
    return options;
  }

  std::size_t seen_ = 0;
};

void AwaitDeadlocked(Jvm& jvm, int threads, int on_monitors) {
  const Scrape scrape =
      jvm.ScrapeUntil("the deadlock", [&](const Scrape& now) { return now.Sum("jvm_threads_deadlocked") == threads; });
  EXPECT_EQ(scrape.Value("jvm_threads_deadlocked_monitor"), on_monitors);
}

class DefaultSources : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(DefaultSources, Runtimes({Gc::kSerial}, {8, 17, 25}));

TEST_P(DefaultSources, StopNoThreadUntilThereIsADeadlock) {
  WatchedJvm jvm(GetParam());
  jvm.Run("Crowd.waiting 950");
  jvm.Run("Locks.queue 10");
  jvm.Run("Locks.contend 3");
  // So many new threads are an incident, for which a few of them are asked for their stacks.
  jvm.FreshScrape("evidence");
  jvm.FreshScrape("thread_states");
  jvm.NewStops();

  for (int i = 0; i < 100; ++i) ASSERT_EQ(jvm.Scrape().Value("jvm_threads_deadlocked"), 0);
  // Two scans for deadlocks, the second of which looks up lock owners, and readings of all else for 10 s at least.
  const auto until = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  jvm.FreshScrape("deadlocks");
  const Scrape quiet =
      jvm.ScrapeUntil("10 s of sampling", [&](const Scrape&) { return std::chrono::steady_clock::now() > until; });
  EXPECT_EQ(quiet.Value("jvm_threads_deadlocked"), 0);
  EXPECT_THAT(jvm.NewStops(), IsEmpty());

  jvm.Run("Locks.deadlockMixed");
  AwaitDeadlocked(jvm, 2, 0);
  WaitUntil("the safepoint that confirmed it", [&] { return !jvm.NewStops().empty(); });
  EXPECT_EQ(jvm.Run("Locks.deadlocked"), "2 0");
}

TEST(Deadlocks, AreConfirmedOnceAndCountedUntilTheyEnd) {
  WatchedJvm jvm(DefaultRuntime(Gc::kSerial),
                 {.flags = {"-Xcheck:jni"}, .config = "collectors: {deadlocks: {period: 1s}}"});
  jvm.Run("Locks.queue 40");
  jvm.Run("Locks.deadlockMixed");
  jvm.Run("Locks.deadlockMonitors");
  AwaitDeadlocked(jvm, 4, 2);
  EXPECT_EQ(jvm.Run("Locks.deadlocked"), "4 2");

  jvm.Run("Locks.breakMixed");
  AwaitDeadlocked(jvm, 2, 2);
  EXPECT_THAT(jvm.NewStops(), Contains(HasSubstr("FindDeadlocks")));
  EXPECT_EQ(jvm.FreshScrape("deadlocks").Value("jvm_threads_deadlocked"), 2);
  EXPECT_THAT(jvm.NewStops(), Not(Contains(HasSubstr("FindDeadlocks"))));
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
}

TEST(Deadlocks, StayInSightWhileTheHeapIsFull) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx16m"}, .config = "collectors: {deadlocks: {period: 1s}}"});
  jvm.Run("Locks.deadlockMonitors");
  AwaitDeadlocked(jvm, 2, 2);
  jvm.Run("Locks.fillHeap");
  jvm.ScrapeUntil("the sampler to leave the heap alone", [](const Scrape& scrape) {
    return scrape.Sum("jvm_exporter_collector_age_seconds", {{"collector", "memory"}}) >
           scrape.Sum("jvm_exporter_collector_age_seconds", {{"collector", "deadlocks"}}) + 1.5;
  });
  EXPECT_EQ(jvm.Scrape().Value("jvm_threads_deadlocked"), 2);
}

TEST(FifteenThousandThreads, AreNotStoppedByAScrapeAndAddNoSeries) {
  WatchedJvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-XX:MetaspaceSize=256m", "-XX:-UseTLAB"}});
  jvm.Run("Crowd.loaders 10000");
  const std::string fifo = jvm.files() / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  // In steps, each of which a busy machine finishes before the fixture gives up on it.
  for (int step = 0; step < 15; ++step) jvm.Run("Crowd.reading 1000 " + fifo);
  jvm.FreshScrape("evidence");
  jvm.NewStops();

  jvm.ScrapeUntil("a scan of all threads",
                  [](const Scrape& scrape) { return scrape.Sum("jvm_threads_state") > 15000; });
  for (int i = 0; i < 100; ++i) ASSERT_LT(jvm.Scrape().all().size(), 500);
  EXPECT_THAT(jvm.NewStops(), IsEmpty());
  EXPECT_GT(jvm.Scrape().Value("jvm_classes_currently_loaded"), 10000);
}

}  // namespace
}  // namespace jvm_exporter::test
