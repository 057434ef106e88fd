#include "hooks/host/host.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <thread>

#include "hooks/host/app_name.h"
#include "tests/support/configs.h"
#include "tests/support/fake_procfs.h"
#include "tests/support/scrape.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Where the prologue has the offset of the first entry, and where that entry starts, with its length.
constexpr std::size_t kFirstEntryOffset = 24;
constexpr std::size_t kFirstEntry = 32;

std::string Patched(std::size_t offset, std::int32_t value) {
  std::string bytes = RealPerfData();
  std::memcpy(&bytes[offset], &value, sizeof(value));
  return bytes;
}

/// In place, as a JVM writes.
void Overwrite(const std::string& file, const std::string& bytes) {
  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << bytes;
}

class HostTest : public testing::Test {
 protected:
  void Start(const std::string& config = "") { host_.emplace(HostSettings(config), procfs_.path()); }

  Scrape Look() {
    if (!host_) Start();
    host_->Discover();
    host_->Poll();
    return Scrape(*host_);
  }

  std::set<std::string> Pids() { return Look().ValuesOf("jvm_process_info", "pid"); }

  /// Why a JVM is not read. Checks that it has no made-up numbers, and that the JVM with pid 1 has not suffered.
  std::string Reason(pid_t pid) {
    const Scrape scrape = Look();
    const Labels own = {{"pid", std::to_string(pid)}};
    EXPECT_GT(scrape.Value("jvm_memory_used_bytes", {{"pid", "1"}}), 0);
    const auto failures = scrape.Select("jvm_exporter_collector_failure_info", own);
    if (failures.empty()) return scrape.Has("jvm_threads_current", own) ? "readable" : "absent";
    EXPECT_EQ(scrape.Value("jvm_exporter_collector_success", {*own.begin(), {"collector", "perfdata"}}), 0);
    for (const char* name : {"jvm_threads_current", "jvm_memory_pool_used_bytes", "jvm_memory_threshold_exceeded"}) {
      EXPECT_FALSE(scrape.Has(name, own)) << name;
    }
    EXPECT_EQ(scrape.Value("process_cpu_seconds_total", own), 3);
    return failures[0].labels.at("reason");
  }

  FakeProcfs procfs_;
  std::string healthy_ = procfs_.Add(1);
  std::optional<Host> host_;
};

TEST_F(HostTest, LabelsEachJvmAndNeverShowsItsArguments) {
  const std::string id(64, 'c');
  procfs_.Add(2, {.perf_data = RealPerfData("serial"), .cgroup = "/kubepods.slice/cri-containerd-" + id + ".scope"});
  const Scrape scrape = Look();
  EXPECT_TRUE(scrape.Has("jvm_process_info", {{"pid", "1"}, {"app", "shop.jar"}, {"container_id", ""}}));
  EXPECT_TRUE(scrape.Has("jvm_process_info", {{"pid", "2"}, {"app", "shop.jar"}, {"container_id", id}}));
  EXPECT_TRUE(scrape.Has("jvm_memory_pool_used_bytes", {{"pid", "1"}, {"pool", "G1 Old Gen"}}));
  EXPECT_TRUE(scrape.Has("jvm_memory_pool_used_bytes", {{"pid", "2"}, {"pool", "Tenured Gen"}}));
  EXPECT_EQ(scrape.Value("jvm_container_memory_unreclaimable_bytes", {{"pid", "2"}}), 40'000'000);
  for (const Series& series : scrape.all()) {
    EXPECT_EQ(series.labels.at("app"), "shop.jar");
    for (const auto& [name, value] : series.labels) EXPECT_THAT(value, testing::Not(HasSubstr("secret")));
  }
}

TEST_F(HostTest, FollowsJvmsAsTheyComeAndGo) {
  EXPECT_THAT(Pids(), ElementsAre("1"));
  procfs_.Add(2);
  EXPECT_THAT(Pids(), ElementsAre("1", "2"));
  procfs_.Remove(1);
  EXPECT_THAT(Look().ValuesOf("jvm_memory_pool_used_bytes", "pid"), ElementsAre("2"));

  procfs_.Remove(2);
  procfs_.Add(2, {.perf_data = RealPerfData("serial"), .started = 200});
  EXPECT_THAT(Look().ValuesOf("jvm_gc_collection_seconds_count", "gc"), ElementsAre("Copy", "MarkSweepCompact"));
}

TEST_F(HostTest, AFileUnderTheIdOfAnotherProgramIsNotAJvm) {
  procfs_.Add(2);
  const std::string maps = ReadFile(procfs_.path() + "/2/maps");
  procfs_.Write(2, "maps", "400000-401000 r-xp 00000000 fe:00 9 /usr/bin/nginx\n");
  for (int scan = 0; scan < 100; ++scan) ASSERT_THAT(Pids(), ElementsAre("1"));

  // It loads a JVM, without so much as a new thread.
  procfs_.Write(2, "maps", maps);
  for (int scan = 0; scan < 32; ++scan) Look();
  EXPECT_THAT(Pids(), ElementsAre("1", "2"));
}

TEST_F(HostTest, FiltersByAppAndUser) {
  procfs_.Add(2, {.uid = 54321});
  const std::pair<const char*, std::set<std::string>> cases[] = {
      {"include_apps: ['s*.jar']", {"1", "2"}}, {"include_apps: Other", {}},
      {"exclude_apps: [shop.jar]", {}},         {"include_users: 54321", {"2"}},
      {"exclude_users: ['5432?']", {"1"}},      {"include_users: '*', exclude_users: 54321", {"1"}}};
  for (const auto& [filter, pids] : cases) {
    Start(std::string("host: {") + filter + "}");
    EXPECT_EQ(Pids(), pids) << filter;
  }
}

TEST_F(HostTest, LeavesOutSourcesThatAreSwitchedOff) {
  Start("collectors: {threads: false, memory: false, process: false}");
  const Scrape scrape = Look();
  EXPECT_TRUE(scrape.Has("jvm_classes_loaded_total"));
  for (const char* name : {"jvm_threads_current", "jvm_memory_pool_used_bytes", "process_open_fds"}) {
    EXPECT_FALSE(scrape.Has(name)) << name;
  }
}

TEST_F(HostTest, TakesUpNewFiltersAndSwitches) {
  Start("host: {exclude_apps: shop.jar}");
  EXPECT_THAT(Pids(), IsEmpty());
  const std::string crossed = "thresholds: [{name: a, pool: container, above: 1m}]\n";
  host_->Configure(HostSettings(crossed));
  const std::size_t series = Look().all().size();
  EXPECT_THAT(Pids(), ElementsAre("1"));

  host_->Configure(HostSettings(crossed + "collectors: {memory: false, container: false, threads: false}"));
  const Scrape off = Look();
  for (const Series& one : off.all()) {
    EXPECT_THAT(one.name, testing::Not(testing::ContainsRegex("^jvm_(memory|container|threads)_")));
  }
  host_->Configure(HostSettings(crossed + "host: {include_apps: shop.jar}"));
  EXPECT_EQ(Look().all().size(), series);
  host_->Configure(HostSettings("host: {include_users: nobody}"));
  EXPECT_THAT(Pids(), IsEmpty());
}

TEST_F(HostTest, TestsThresholdsOnTheContainer) {
  Start("thresholds: [{name: box, pool: container, above: 50%}]");
  EXPECT_EQ(Look().Value("jvm_memory_threshold_crossings_total"), 0);
  std::ofstream(procfs_.path() + "/self/root/sys/fs/cgroup/memory.current") << "70000000\n";
  EXPECT_EQ(Look().Value("jvm_memory_threshold_crossings_total"), 1);
}

TEST_F(HostTest, FollowsNoLinkAndOpensNoFifo) {
  const std::string link = procfs_.Add(2);
  fs::rename(link, link + ".moved");
  fs::create_symlink(link + ".moved", link);
  EXPECT_THAT(Reason(2), HasSubstr("taken the place"));

  const fs::path folder = fs::path(procfs_.Add(3)).parent_path();
  fs::rename(folder, folder.string() + ".moved");
  fs::create_symlink(folder.string() + ".moved", folder);
  EXPECT_THAT(Reason(3), HasSubstr("Not a directory"));

  const std::string fifo = procfs_.Add(4);
  fs::remove(fifo);
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  EXPECT_THAT(Reason(4), HasSubstr("taken the place"));
}

TEST_F(HostTest, ReadsOnlyTheFileThatTheJvmHasMappedAndOwns) {
  const std::string file = procfs_.Add(2);
  fs::rename(file, file + ".moved");
  fs::create_hard_link(healthy_, file);
  EXPECT_THAT(Reason(2), HasSubstr("taken the place"));

  procfs_.Add(3, {.uid = geteuid() + 1});
  EXPECT_THAT(Reason(3), HasSubstr("belongs to another user"));
}

TEST_F(HostTest, ReportsDamagedFiles) {
  const std::pair<FakeJvm, const char*> cases[] = {
      {{.perf_data = std::string(32768, 'x')}, "not PerfData"},
      {{.perf_data = "", .mapped = 32768}, "truncated"},
      {{.mapped = std::size_t{1} << 39}, "too large"},
      {{.perf_data = Patched(kFirstEntry, 0)}, "damaged"},
      {{.perf_data = Patched(kFirstEntry, -32)}, "damaged"},
      {{.perf_data = Patched(kFirstEntryOffset, 1 << 30)}, "damaged"},
      {{.perf_data = Patched(kFirstEntryOffset + 4, INT32_MAX)}, "damaged"},
      {{.perf_data = Patched(kFirstEntryOffset + 4, 10)}, "not finished starting"},
  };
  pid_t pid = 1;
  for (const auto& [jvm, reason] : cases) {
    procfs_.Add(++pid, jvm);
    EXPECT_THAT(Reason(pid), HasSubstr(reason));
  }
}

TEST_F(HostTest, ReadsOnlyWhatIsMappedOfAHugeFile) {
  fs::resize_file(procfs_.Add(2), std::uintmax_t{1} << 36);
  EXPECT_EQ(Reason(2), "readable");
}

TEST_F(HostTest, ShowsNoZerosForAFileThatIsEmptiedAndRecoversWithIt) {
  const std::string file = procfs_.Add(2);
  EXPECT_EQ(Reason(2), "readable");
  fs::resize_file(file, 4096);
  EXPECT_THAT(Reason(2), HasSubstr("truncated"));
  Overwrite(file, RealPerfData());
  EXPECT_EQ(Reason(2), "readable");
  Overwrite(file, RealPerfData().replace(4096, 28672, 28672, '\0'));
  EXPECT_THAT(Reason(2), HasSubstr("PerfData"));
  Overwrite(file, RealPerfData());
  EXPECT_EQ(Reason(2), "readable");
}

TEST_F(HostTest, SurvivesTruncationDuringReads) {
  const std::string file = procfs_.Add(2);
  const double threads = Look().Value("jvm_threads_current", {{"pid", "2"}});
  const std::jthread vandal([&, bytes = RealPerfData()](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      fs::resize_file(file, 100);
      std::this_thread::yield();
      Overwrite(file, bytes);
      std::this_thread::yield();
    }
  });
  int whole = 0;
  int broken = 0;
  WaitUntil("reads of both kinds", [&] {
    for (int poll = 0; poll < 20; ++poll) {
      host_->Poll();
      const Scrape scrape(*host_);
      EXPECT_EQ(scrape.Value("jvm_threads_current", {{"pid", "1"}}), threads);
      ++(scrape.Has("jvm_threads_current", {{"pid", "2"}}) ? whole : broken);
    }
    return whole > 0 && broken > 0;
  });
}

TEST_F(HostTest, SaysThatOpenJ9HasNoPerfData) {
  procfs_.Add(2);
  procfs_.Write(2, "maps", "1-2 r-xp 0 fe:00 1 /j9/libjvm.so\n2-3 r-xp 0 fe:00 2 /j9/libj9vm29.so\n");
  EXPECT_THAT(Reason(2), HasSubstr("OpenJ9"));
}

std::string App(std::string words) {
  std::ranges::replace(words, '|', '\0');
  return AppFromCommandLine(words + '\0');
}

TEST(AppName, IsTheMainClassOrJarOfACommandLine) {
  EXPECT_EQ(App("java|-Xmx1g|-jar|/opt/my app/shop 1.jar|secret"), "shop 1.jar");
  EXPECT_EQ(App("java|-cp|a.jar|--add-opens|java.base/java.lang=ALL-UNNAMED|a.Main|-jar|secret"), "a.Main");
  EXPECT_EQ(App("java|-p|mods|-m|shop/a.Main|secret"), "a.Main");
  EXPECT_EQ(App("java|--module=shop/a.Main|secret"), "a.Main");
  EXPECT_EQ(App("java|" + std::string(1000, 'x')).size(), 128);
  EXPECT_THAT(App("java|@options|secret"), IsEmpty());
  EXPECT_THAT(App("java|-cp||a.Main|secret"), IsEmpty());
}

}  // namespace
}  // namespace jvm_exporter::test
