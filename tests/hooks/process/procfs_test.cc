#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "hooks/process/container_source.h"
#include "hooks/process/machine_source.h"
#include "hooks/process/process_source.h"
#include "metrics/model/feed.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"
#include "tests/support/temp_dir.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <typename Reader>
Scrape ReadOnce(Reader&& reader) {
  Snapshot out;
  reader.Read(out);
  return Scrape(out);
}

std::string StatLine(const std::string& name, int user_ticks, int system_ticks, int started = 181281) {
  return "7 (" + name + ") S 1 7 7 0 -1 4194304 102 0 0 0 " + std::to_string(user_ticks) + " " +
         std::to_string(system_ticks) + " 900 900 20 0 31 0 " + std::to_string(started) +
         " 3133440 413 18446744073709551615 0 0 0\n";
}

class FakeProcfs : public testing::Test {
 protected:
  void Write(const std::string& name, std::string_view text) const { procfs_.Write("7/" + name, text); }
  void WriteCgroup(const std::string& name, std::string_view text) const { Write("root/sys/fs/cgroup/" + name, text); }

  TempDir procfs_;
  ProcessPath process_{procfs_.path(), 7};
};

TEST_F(FakeProcfs, ReadsAProcessWhateverItIsCalled) {
  Write("stat", StatLine("a) R 1\n(2", 150, 25));
  Write("status", "Name:\tVmRSS: 1\nVmSize:\t    3060 kB\nVmRSS:\t    1768 kB\nVmSwap:\t       4 kB\n");
  Write("limits", "Max processes             96345  96345  processes\nMax open files            1024  20000  files\n");
  for (const char* descriptor : {"fd/0", "fd/1", "fd/17"}) Write(descriptor, "");
  const Scrape scrape = ReadOnce(ProcessSource(process_));
  EXPECT_EQ(scrape.Value("process_cpu_seconds_total"), 1.75);
  EXPECT_EQ(scrape.Value("process_cpu_mode_seconds_total", {{"mode", "system"}}), 0.25);
  EXPECT_EQ(scrape.Value("process_threads"), 31);
  EXPECT_EQ(scrape.Value("process_virtual_memory_bytes"), 3060 * 1024);
  EXPECT_EQ(scrape.Value("process_resident_memory_bytes"), 1768 * 1024);
  EXPECT_EQ(scrape.Value("process_swap_bytes"), 4096);
  EXPECT_EQ(scrape.Value("process_max_fds"), 1024);
  EXPECT_EQ(scrape.Value("process_open_fds"), 3);
  EXPECT_FALSE(scrape.Has("process_context_switches_total"));
}

TEST_F(FakeProcfs, LeavesOutWhatItCannotSeeAndNamesWhatIsWrong) {
  const auto read = [&] { return ReadOnce(ProcessSource(process_)); };
  EXPECT_THAT(read, ThrowsMessage<std::runtime_error>(HasSubstr("7/stat: No such file")));
  Write("stat", "7 (java) S 1 7");
  EXPECT_THAT(read, ThrowsMessage<std::runtime_error>(HasSubstr("7/stat is not in the kernel's format")));
  Write("stat", StatLine("java", 1, 1));
  EXPECT_FALSE(read().Has("process_open_fds"));
  EXPECT_FALSE(read().Has("process_resident_memory_bytes"));
}

TEST_F(FakeProcfs, ListsFewDescriptorsEachTimeAndManySeldom) {
  Write("stat", StatLine("java", 1, 1));
  Write("fd/0", "");
  ProcessSource source(process_);
  EXPECT_EQ(ReadOnce(source).Value("process_open_fds"), 1);
  for (int i = 1; i < 4000; ++i)
    std::filesystem::create_hard_link(process_ / "fd/0", process_ / "fd/" + std::to_string(i));
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(ReadOnce(source).Value("process_open_fds"), 4000);
  Write("fd/4000", "");
  WaitUntil("a new listing", [&] { return ReadOnce(source).Value("process_open_fds") == 4001; });
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));
}

TEST(ProcessSource, GivesTheStartTimeOfARealProcess) {
  const auto now = [] { return Seconds(std::chrono::system_clock::now().time_since_epoch()); };
  const double before = now();
  const Process child({"cat"});
  const double started = ReadOnce(ProcessSource({.pid = child.pid()})).Value("process_start_time_seconds");
  EXPECT_GE(started, before - 0.02);
  EXPECT_LE(started, now() + 0.02);
}

TEST(ProcessSource, SaysWhenItIsOutOfDescriptorsAndRecovers) {
  // UBSan needs a pipe to check a type for the first time, so it must meet this exception while one can be had.
  const TempDir empty;
  Feed gone("process");
  gone.ReadAtScrape(std::make_unique<ProcessSource>(ProcessPath{empty.path(), 7}));
  EXPECT_THAT(Scrape(gone).ValuesOf("jvm_exporter_collector_failure_info", "reason"),
              ElementsAre(HasSubstr("No such file")));

  Feed feed("process");
  feed.ReadAtScrape(std::make_unique<ProcessSource>());
  const double open_before = Scrape(feed).Value("process_open_fds");
  rlimit limit{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &limit), 0);
  const rlimit none{0, limit.rlim_max};
  Snapshot starved;
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
  feed.AddTo(starved);
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &limit), 0);
  EXPECT_THAT(Scrape(starved).ValuesOf("jvm_exporter_collector_failure_info", "reason"),
              ElementsAre("cannot read /proc/self/status: Too many open files"));

  const int extra = open("/dev/null", O_RDONLY | O_CLOEXEC);
  const Scrape after(feed);
  close(extra);
  EXPECT_EQ(after.Value("jvm_exporter_collector_success"), 1);
  EXPECT_EQ(after.Value("process_open_fds"), open_before + 1);
  EXPECT_EQ(after.Value("process_max_fds"), limit.rlim_cur);
}

constexpr std::string_view kV2Mount =
    "29 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST_F(FakeProcfs, ReadsCgroupV2InAContainer) {
  Write("cgroup", "0::/\n");
  Write("mountinfo", kV2Mount);
  WriteCgroup("memory.max", "536870912\n");
  WriteCgroup("memory.current", "400000\n");
  WriteCgroup("memory.stat",
              "anon 250000\nfile 140000\nshmem 10000\ninactive_file 100000\nactive_file 30000\n"
              "slab_reclaimable 7000\nslab_unreclaimable 500\n");
  WriteCgroup("cpu.max", "150000 100000\n");
  WriteCgroup("cpu.stat", "usage_usec 9\nnr_periods 40\nnr_throttled 4\nthrottled_usec 2500000\n");
  WriteCgroup("pids.max", "100\n");
  WriteCgroup("pids.current", "31\n");
  const Scrape scrape = ReadOnce(Cgroup(process_));
  EXPECT_EQ(scrape.Value("jvm_container_memory_limit_bytes"), 536870912);
  EXPECT_EQ(scrape.Value("jvm_container_memory_usage_bytes"), 400000);
  EXPECT_EQ(scrape.Value("jvm_container_memory_unreclaimable_bytes"), 263000);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_limit_cores"), 1.5);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_periods_total"), 40);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_throttled_periods_total"), 4);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_throttled_seconds_total"), 2.5);
  EXPECT_EQ(scrape.Value("jvm_container_tasks_limit"), 100);
  EXPECT_EQ(scrape.Value("jvm_container_tasks"), 31);
}

TEST_F(FakeProcfs, ReadsCgroupV1WhereOnlyTheContainersPartIsMounted) {
  Write("cgroup", "5:cpuset:/\n4:memory:/a\\x2db.scope\n3:cpu,cpuacct:/docker/c:1\n0::/\n");
  Write("mountinfo",
        "40 36 0:36 /a\\134x2db.scope /sys/fs/cgroup/my\\040memory ro master:1 - cgroup cgroup rw,memory\n"
        "41 36 0:35 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "42 36 0:37 /docker/c:1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
  WriteCgroup("my memory/memory.limit_in_bytes", "9223372036854771712\n");
  WriteCgroup("my memory/memory.usage_in_bytes", "5000\n");
  WriteCgroup("my memory/memory.stat",
              "inactive_file 1\nhierarchical_memory_limit 8192\ntotal_inactive_file 700\ntotal_active_file 300\n");
  WriteCgroup("cpu,cpuacct/cpu.cfs_quota_us", "25000\n");
  WriteCgroup("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  WriteCgroup("cpu,cpuacct/cpu.stat", "nr_periods 9\nnr_throttled 3\nthrottled_time 1500000000\n");
  const Scrape scrape = ReadOnce(Cgroup(process_));
  EXPECT_EQ(scrape.Value("jvm_container_memory_limit_bytes"), 8192);
  EXPECT_EQ(scrape.Value("jvm_container_memory_unreclaimable_bytes"), 4000);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_limit_cores"), 0.25);
  EXPECT_EQ(scrape.Value("jvm_container_cpu_throttled_seconds_total"), 1.5);
  EXPECT_FALSE(scrape.Has("jvm_container_tasks_limit"));
}

TEST_F(FakeProcfs, FollowsTheTightestLimitAndAMoveToAnotherCgroup) {
  Write("cgroup", "0::/pod/app\n");
  Write("mountinfo", kV2Mount);
  WriteCgroup("pod/memory.max", "1000\n");
  WriteCgroup("pod/memory.current", "900\n");
  WriteCgroup("pod/app/memory.max", "max\n");
  WriteCgroup("pod/app/memory.current", "300\n");
  WriteCgroup("free/memory.current", "7\n");
  WriteCgroup("free/cpu.max", "max 100000\n");
  Cgroup cgroup(process_);
  EXPECT_EQ(ReadOnce(cgroup).Value("jvm_container_memory_limit_bytes"), 1000);
  EXPECT_EQ(ReadOnce(cgroup).Value("jvm_container_memory_usage_bytes"), 900);
  WriteCgroup("pod/app/memory.max", "500\n");
  EXPECT_EQ(ReadOnce(cgroup).Value("jvm_container_memory_usage_bytes"), 300);
  Write("cgroup", "0::/free\n");
  EXPECT_EQ(ReadOnce(cgroup).all().size(), 1);
  EXPECT_EQ(ReadOnce(cgroup).Value("jvm_container_memory_usage_bytes"), 7);
}

TEST_F(FakeProcfs, NeverTakesTheReadersCgroupForThatOfTheProcess) {
  procfs_.Write("self/mountinfo", kV2Mount);
  procfs_.Write("self/root/sys/fs/cgroup/memory.max", "1\n");
  Write("cgroup", "0::/../other\n");
  EXPECT_TRUE(ReadOnce(Cgroup(process_)).all().empty());
  Write("mountinfo", "29 23 0:26 /../other /sys/fs/cgroup ro - cgroup2 cgroup rw\n");
  WriteCgroup("memory.max", "2\n");
  ASSERT_EQ(mkfifo((process_ / "root/sys/fs/cgroup/memory.stat").c_str(), 0600), 0);
  EXPECT_EQ(ReadOnce(Cgroup(process_)).Value("jvm_container_memory_limit_bytes"), 2);
}

TEST_F(FakeProcfs, HasNothingToSayWithoutCgroups) { EXPECT_TRUE(ReadOnce(Cgroup(process_)).all().empty()); }

TEST_F(FakeProcfs, CountsContainerCrossingsWithoutThePageCache) {
  Write("cgroup", "0::/\n");
  Write("mountinfo", kV2Mount);
  WriteCgroup("memory.current", "990\n");
  HeapModel heap({{"near_kill", "container", ThresholdKind::kUsage, Percent{90}}});
  ContainerSource source(heap, process_);
  const auto crossings_with = [&](const std::string& limit, int cache) {
    WriteCgroup("memory.max", limit);
    WriteCgroup("memory.stat", "inactive_file 0\nactive_file " + std::to_string(cache) + "\n");
    ReadOnce(source);
    return Scrape(heap).Sum("jvm_memory_threshold_crossings_total", {{"pool", "container"}});
  };
  EXPECT_EQ(crossings_with("max", 0), 0);
  EXPECT_GT(source.period().count(), 1);
  EXPECT_EQ(crossings_with("1000", 90), 0);
  EXPECT_EQ(source.period().count(), 1);
  EXPECT_EQ(crossings_with("1000", 89), 1);
  EXPECT_EQ(crossings_with("1000", 0), 1);
  EXPECT_EQ(crossings_with("2000", 0), 1);
  EXPECT_EQ(crossings_with("1000", 0), 2);
}

TEST_F(FakeProcfs, ReadsAMachineWithTwoSocketsAndAProcessorOffline) {
  for (int cpu = 0; cpu < 8; ++cpu) {
    const std::string topology = "sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/";
    procfs_.Write(topology + "physical_package_id", std::to_string(cpu % 2) + "\n");
    procfs_.Write(topology + "thread_siblings_list",
                  std::to_string(cpu % 4) + "," + std::to_string(cpu % 4 + 4) + "\n");
  }
  procfs_.Write("sys/devices/system/cpu/cpu8/online", "0\n");
  procfs_.Write("sys/devices/system/cpu/cpufreq/boost", "0\n");
  procfs_.Write("sys/devices/system/clocksource/clocksource0/current_clocksource", "tsc\n");
  procfs_.Write("cpuinfo", "processor\t: 0\nmodel\t\t: 2\nmodel name\t: AMD EPYC 9575F  \n");
  procfs_.Write("meminfo", "MemTotal:  1000 kB\nMemFree:  100 kB\nMemAvailable:  600 kB\n");
  procfs_.Write("loadavg", "1.25 0.50 0.10 2/300 4711\n");
  procfs_.Write("stat", "cpu  100 200 400 800 1600 3200 6400 12800 50 50\ncpu0 1 1 1 1 1 1 1 1 0 0\n");
  MachineSource source(procfs_.path(), procfs_ / "sys");
  const Scrape scrape = ReadOnce(source);
  EXPECT_TRUE(scrape.Has("jvm_machine_info", {{"cpu_model", "AMD EPYC 9575F"}, {"clock_source", "tsc"}}));
  EXPECT_EQ(scrape.Value("jvm_machine_cpu_sockets"), 2);
  EXPECT_EQ(scrape.Value("jvm_machine_cpu_cores"), 4);
  EXPECT_EQ(scrape.Value("jvm_machine_cpu_threads"), 8);
  EXPECT_EQ(scrape.Value("jvm_machine_memory_used_bytes"), 400 * 1024);
  EXPECT_EQ(scrape.Value("jvm_machine_load_average"), 1.25);
  for (const auto& [mode, seconds] : {std::pair{"user", 3}, {"system", 100}, {"idle", 24}, {"steal", 128}}) {
    EXPECT_EQ(scrape.Value("jvm_machine_cpu_seconds_total", {{"mode", mode}}), seconds);
  }
  procfs_.Write("stat", "cpu  100 200 400 800 1500 3200 6400 12800 50 50\n");
  EXPECT_EQ(ReadOnce(source).Value("jvm_machine_cpu_seconds_total", {{"mode", "idle"}}), 24);
}

}  // namespace
}  // namespace jvm_exporter::test
