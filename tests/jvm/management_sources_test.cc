#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

/// Waits for a scrape that has every series which the workload's `command` takes from the MXBeans.
Scrape AwaitAgreement(Jvm& jvm, const std::string& command) {
  return jvm.ScrapeUntil("agreement with " + command, [&](const Scrape& scrape) {
    std::string lines = jvm.Run(command);
    std::ranges::replace(lines, ';', '\n');
    const Scrape truth(lines);
    return !truth.all().empty() && std::ranges::all_of(truth.all(), [&](const Series& series) {
      return scrape.Has(series.name, series.labels) && scrape.Value(series.name, series.labels) == series.value;
    });
  });
}

Scrape AwaitValue(Jvm& jvm, const std::string& name, const Labels& labels, double value) {
  return jvm.ScrapeUntil(name + " to be " + std::to_string(value), [&](const Scrape& scrape) {
    return scrape.Has(name, labels) && scrape.Value(name, labels) == value;
  });
}

Scrape AwaitHealthy(Jvm& jvm, const Strings& collectors) {
  for (const auto& name : collectors) AwaitValue(jvm, "jvm_exporter_collector_success", {{"collector", name}}, 1);
  return jvm.Scrape();
}

class ManagementSources : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(ManagementSources, Runtimes({Gc::kG1}, {8, 17, 25}));

TEST_P(ManagementSources, AgreeWithTheMXBeans) {
  Jvm jvm(GetParam(), {.flags = {"-XX:ActiveProcessorCount=3", "-Dsun.nio.PageAlignDirectMemory=true"}});
  for (const char* command : {"Buffers.direct 100000", "Buffers.direct 5", "Finalizers.clog 8", "Crowd.waiting 11",
                              "Crowd.sleeping 5", "Crowd.overriding", "Locks.queue 3"}) {
    jvm.Run(command);
  }
  jvm.Run("Buffers.map " + (jvm.files() / "mapped") + " 100 7000");

  const Scrape buffers = AwaitAgreement(jvm, "Buffers.beans");
  EXPECT_GE(buffers.Value("jvm_buffer_pool_capacity_bytes", {{"pool", "direct"}}), 100005);
  EXPECT_EQ(buffers.Value("jvm_buffer_pool_used_bytes", {{"pool", "mapped"}}), 7100);
  EXPECT_EQ(buffers.Select("jvm_buffer_pool_used_bytes").size(), GetParam().jdk.version == 8 ? 2 : 3);
  EXPECT_EQ(AwaitAgreement(jvm, "Crowd.states").Value("jvm_threads_state", {{"state", "BLOCKED"}}), 3);
  EXPECT_EQ(AwaitAgreement(jvm, "Platform.beans").Value("jvm_available_processors"), 3);
  jvm.ScrapeUntil("the finalizer's queue", [&](const Scrape& scrape) {
    return scrape.Sum("jvm_memory_objects_pending_finalization") == std::stod(jvm.Run("Finalizers.pending"));
  });
}

TEST_P(ManagementSources, GroupThreadsAndKeepWhatEndedThreadsDid) {
  Jvm jvm(GetParam(), {.config = "collectors: {thread_groups: {enabled: true, period: 1s, patterns: ['sleep*']}}"});
  jvm.Run("Crowd.sleeping 40");
  jvm.Run("Crowd.work 3 20");
  const Labels workers = {{"group", "worker"}};
  double nanoseconds = 0;
  double bytes = 0;
  const Scrape working = jvm.ScrapeUntil("the workers' totals", [&](const Scrape& scrape) {
    std::istringstream(jvm.Run("Crowd.workDone")) >> nanoseconds >> bytes;
    return scrape.Sum("jvm_thread_group_cpu_seconds_total", workers) == nanoseconds / 1e9 &&
           scrape.Sum("jvm_thread_group_allocated_bytes_total", workers) == bytes;
  });
  EXPECT_GT(bytes, 60 * kMiB);
  EXPECT_EQ(working.Value("jvm_thread_group_threads", workers), 3);
  EXPECT_EQ(working.Value("jvm_thread_group_threads", {{"group", "sleep*"}}), 40);
  EXPECT_THAT(working.ValuesOf("jvm_thread_group_threads", "group"), Not(Contains(HasSubstr("jvmexp"))));

  jvm.Run("Crowd.endWork");
  const Scrape ended = AwaitValue(jvm, "jvm_thread_group_threads", workers, 0);
  EXPECT_GE(ended.Value("jvm_thread_group_cpu_seconds_total", workers), nanoseconds / 1e9);
  EXPECT_GE(ended.Value("jvm_thread_group_allocated_bytes_total", workers), bytes);

  jvm.Run("Crowd.oddNames");
  const Scrape odd = AwaitValue(jvm, "jvm_thread_group_threads", {{"group", "other"}}, 2);
  EXPECT_THAT(odd.ValuesOf("jvm_thread_group_threads", "group"),
              IsSupersetOf({"say \"hi\" \\", "two\nlines", "party 🎉"}));
  EXPECT_EQ(odd.Value("jvm_thread_group_threads", {{"group", "nul \uFFFD"}}), 2);
  const Finished promtool = RunCommand({"promtool", "check", "metrics"}, odd.text());
  EXPECT_EQ(promtool.status, 0) << promtool.out << promtool.err;
}

class AllManagementSources : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(AllManagementSources, Runtimes({Gc::kG1}));

TEST_P(AllManagementSources, ExportOnlyWhatIsListedAndLoadNoNetworkLibrary) {
  Jvm jvm(
      GetParam(),
      {.flags = {"-Xcheck:jni", "-verbose:class", "-Dapp.mode=a\"b", "-Dapp.empty=", "-Dapp.key=hunter2"},
       .config = "collectors:\n"
                 "  system_properties: {enabled: true, period: 1s, names: [app.mode, app.empty, app.late, app.mode]}\n"
                 "  environment: {enabled: true, names: [POD, LONG, UNSET]}\n"
                 "  thread_groups: {enabled: true, period: 1s}\n"
                 "  modules: true\n"
                 "  native_libraries: true\n",
       .environment = {"POD=web-\xff", "LONG=" + std::string(9000, 'x'), "TOKEN=hunter2"}});
  jvm.Run("Crowd.waiting 150");
  jvm.Run("Platform.setProperty app.late now");
  AwaitValue(jvm, "jvm_thread_group_threads", {{"group", "idle"}}, 150);
  AwaitValue(jvm, "jvm_system_property_info", {{"name", "app.late"}, {"value", "now"}}, 1);
  const Scrape scrape = AwaitHealthy(jvm, {"buffer_pools", "deadlocks", "environment", "native_libraries"});

  EXPECT_THAT(scrape.ValuesOf("jvm_system_property_info", "value"), ElementsAre("", "a\"b", "now"));
  EXPECT_EQ(scrape.Select("jvm_system_property_info").size(), 3);
  EXPECT_THAT(scrape.ValuesOf("jvm_environment_variable_info", "value"),
              ElementsAre("web-\uFFFD", std::string(512, 'x')));
  EXPECT_THAT(scrape.text(), Not(HasSubstr("hunter2")));
  EXPECT_THAT(scrape.ValuesOf("jvm_native_library_info", "path"),
              AllOf(Contains(AgentPath()), Contains(EndsWith("/libjvm.so"))));
  if (GetParam().jdk.version == 8) {
    EXPECT_FALSE(scrape.Has("jvm_exporter_collector_success", {{"collector", "modules"}}));
  } else {
    const Series base = AwaitHealthy(jvm, {"modules"}).Select("jvm_module_info", {{"name", "java.base"}}).at(0);
    EXPECT_THAT(RunCommand({GetParam().jdk.Tool("java"), "--list-modules"}).out,
                HasSubstr("java.base@" + base.labels.at("version") + "\n"));
  }
  EXPECT_EQ(scrape.Value("jvm_buffer_pool_used_buffers", {{"pool", "mapped"}}), 0);
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
  EXPECT_THAT(jvm.process().Stderr(), IsEmpty());
  // Whatever initialises a file channel or its unmapper loads IOUtil, which loads the NIO and network libraries.
  EXPECT_THAT(jvm.process().Stdout(), AllOf(HasSubstr("Unmapper"), Not(HasSubstr("sun.nio.ch.IOUtil"))));
}

TEST(OptInSources, AreSilentByDefault) {
  Jvm jvm;
  AwaitHealthy(jvm, {"platform"});
  const Scrape scrape = jvm.FreshScrape("thread_states");
  for (const char* family : {"jvm_thread_group_cpu_seconds_total", "jvm_system_property_info",
                             "jvm_environment_variable_info", "jvm_module_info", "jvm_native_library_info"}) {
    EXPECT_FALSE(scrape.Has(family)) << family;
  }
}

TEST(OptInSources, PutWhatIsPastTheCapInOther) {
  Jvm jvm(DefaultRuntime(), {.config = "collectors:\n"
                                       "  thread_groups: {enabled: true, max_groups: 2}\n"
                                       "  modules: {enabled: true, max_series: 2}\n"
                                       "  native_libraries: {enabled: true, max_series: 2}\n"});
  const Scrape scrape = AwaitHealthy(jvm, {"thread_groups", "modules", "native_libraries"});
  const auto two_and_other = AllOf(testing::SizeIs(3), Contains("other"));
  EXPECT_THAT(scrape.ValuesOf("jvm_thread_group_threads", "group"), two_and_other);
  EXPECT_THAT(scrape.ValuesOf("jvm_module_info", "name"), two_and_other);
  EXPECT_THAT(scrape.ValuesOf("jvm_native_library_info", "path"), two_and_other);
}

TEST(DirectBuffers, CrossAShareOfMaxDirectMemorySize) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-XX:MaxDirectMemorySize=10m"},
                             .config = "thresholds: [{name: buffers, pool: direct, above: 50%}]"});
  const Labels labels = {{"threshold", "buffers"}, {"pool", "direct"}};
  const Scrape before = AwaitHealthy(jvm, {"buffer_pools"});
  EXPECT_EQ(before.Value("jvm_buffer_pool_max_bytes"), 10 * kMiB);
  EXPECT_EQ(before.Value("jvm_memory_threshold_bytes", labels), 5 * kMiB);
  EXPECT_EQ(before.Value("jvm_memory_threshold_exact", labels), 0);
  EXPECT_EQ(before.Value("jvm_memory_threshold_crossings_total", labels), 0);
  for (int round = 1; round <= 2; ++round) {
    jvm.Run("Buffers.direct 6000000");
    AwaitValue(jvm, "jvm_memory_threshold_crossings_total", labels, round);
    jvm.Run("Buffers.release");
    AwaitValue(jvm, "jvm_memory_threshold_exceeded", labels, 0);
  }
  EXPECT_THAT(jvm.process().Stderr(), IsEmpty());
}

class VirtualThreadScheduler : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(VirtualThreadScheduler, Runtimes({Gc::kG1}, {21, 25}));

TEST_P(VirtualThreadScheduler, IsLeftAloneUntilTheApplicationStartsIt) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}});
  EXPECT_FALSE(AwaitHealthy(jvm, {"virtual_threads"}).Has("jvm_virtual_thread_scheduler_parallelism"));
  // Both are read as the scheduler starts, so they take effect only if the agent has not started it.
  jvm.Run("Platform.setProperty jdk.virtualThreadScheduler.parallelism 5");
  jvm.Run("Platform.setProperty jdk.virtualThreadScheduler.maxPoolSize 5");
  jvm.Run("Carriers.occupy 5 7");

  AwaitValue(jvm, "jvm_virtual_threads_queued", {}, 7);
  const Scrape scrape = AwaitValue(jvm, "jvm_virtual_threads_mounted", {}, 5);
  EXPECT_EQ(scrape.Value("jvm_virtual_thread_scheduler_parallelism"), 5);
  EXPECT_EQ(scrape.Value("jvm_virtual_thread_scheduler_carriers"), 5);
  AwaitAgreement(jvm, "Crowd.states");
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
  if (GetParam().jdk.version < 24) return;
  EXPECT_EQ(jvm.Run("Carriers.bean MountedVirtualThreadCount"), "5");
  EXPECT_EQ(jvm.Run("Carriers.bean QueuedVirtualThreadCount"), "7");
}

TEST(WithoutMXBeans, BuffersAndThreadStatesGoOnAndDeadlocksSayWhyNot) {
  if (DefaultRuntime().jdk.version == 8) GTEST_SKIP() << "JDK 8 has no modules";
  Jvm jvm(DefaultRuntime(), {.flags = {"--limit-modules=java.base"}});
  jvm.Run("Buffers.direct 4321");
  jvm.Run("Crowd.sleeping 30");
  AwaitHealthy(jvm, {"finalization", "platform"});
  const Scrape scrape = jvm.ScrapeUntil("the buffer and the threads", [](const Scrape& now) {
    return now.Sum("jvm_buffer_pool_capacity_bytes") >= 4321 && now.Sum("jvm_threads_state") > 30;
  });
  EXPECT_FALSE(scrape.Has("jvm_threads_deadlocked"));
  EXPECT_THAT(
      scrape.Select("jvm_exporter_collector_failure_info", {{"collector", "deadlocks"}}).at(0).labels.at("reason"),
      HasSubstr("java.management"));
}

class ManagementSourcesUnderEpsilon : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(ManagementSourcesUnderEpsilon, Runtimes({Gc::kEpsilon}, {17}));

TEST_P(ManagementSourcesUnderEpsilon, GoOnButDoNotLookUpLockOwners) {
  Jvm jvm(GetParam(), {.config = "collectors: {deadlocks: {period: 1s}}"});
  EXPECT_EQ(AwaitHealthy(jvm, {"deadlocks"}).Value("jvm_threads_deadlocked"), 0);
  jvm.Run("Buffers.direct 4321");
  jvm.Run("Locks.deadlockMonitors");
  AwaitAgreement(jvm, "Buffers.beans");
  AwaitValue(jvm, "jvm_threads_state", {{"state", "BLOCKED"}}, 2);
  const Scrape scrape = AwaitValue(jvm, "jvm_exporter_collector_failure_info", {{"collector", "deadlocks"}}, 1);
  EXPECT_FALSE(scrape.Has("jvm_threads_deadlocked"));
}

}  // namespace
}  // namespace jvm_exporter::test
