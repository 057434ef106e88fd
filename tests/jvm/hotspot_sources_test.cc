#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kEverySecond = "collectors: {code_cache: {period: 1s}, native_memory: {period: 1s}}";
/// procfs is behind by up to this much for a thread that is running.
constexpr double kSchedulerTick = 0.01;
constexpr const char* kNmt = "-XX:NativeMemoryTracking=summary";

/// The text after each of `marks` in turn.
std::string After(const std::string& text, const Strings& marks) {
  std::size_t position = 0;
  for (const std::string& mark : marks) {
    position = text.find(mark, position);
    if (position == std::string::npos) throw std::runtime_error("no '" + mark + "' in: " + text.substr(0, 2000));
    position += mark.size();
  }
  return text.substr(position, text.find('\n', position) - position);
}

double NumberAfter(const std::string& text, const Strings& marks) { return std::stod(After(text, marks)); }
std::string Last(const std::string& text, const std::string& mark) { return text.substr(text.rfind(mark)); }

Scrape WithSources(Jvm& jvm, const Strings& sources) {
  return jvm.ScrapeUntil("the sources to report", [&](const Scrape& scrape) {
    return std::ranges::all_of(sources, [&](const std::string& source) {
      return scrape.Has("jvm_exporter_collector_success", {{"collector", source}});
    });
  });
}

std::string Failure(const Scrape& scrape, const std::string& source) {
  const auto failures = scrape.Select("jvm_exporter_collector_failure_info", {{"collector", source}});
  return failures.empty() ? "" : failures[0].labels.at("reason");
}

struct Expected {
  std::string truth, family;
  Labels labels{};
  double scale = 1;
};

void ExpectSettings(const Scrape& scrape, const std::string& flags) {
  const Expected settings[] = {
      {"ParallelGCThreads", "jvm_gc_config_threads", {{"kind", "parallel"}}},
      {"ConcGCThreads", "jvm_gc_config_threads", {{"kind", "concurrent"}}},
      {"MaxGCPauseMillis", "jvm_gc_config_pause_target_seconds", {}, 1000},
      {"GCTimeRatio", "jvm_gc_config_time_ratio"},
      {"InitialTenuringThreshold", "jvm_gc_config_tenuring_threshold", {{"bound", "initial"}}},
      {"MaxTenuringThreshold", "jvm_gc_config_tenuring_threshold", {{"bound", "max"}}},
      {"NewSize", "jvm_gc_config_young_bytes", {{"bound", "initial"}}},
      {"MaxNewSize", "jvm_gc_config_young_bytes", {{"bound", "max"}}},
      {"NewRatio", "jvm_gc_config_new_ratio"},
      {"SurvivorRatio", "jvm_gc_config_survivor_ratio"},
      {"InitialHeapSize", "jvm_gc_config_heap_bytes", {{"bound", "initial"}}},
      {"MaxHeapSize", "jvm_gc_config_heap_bytes", {{"bound", "max"}}},
      {"ObjectAlignmentInBytes", "jvm_gc_config_object_alignment_bytes"},
      {"G1HeapRegionSize", "jvm_gc_config_region_bytes"},
      {"MinTLABSize", "jvm_gc_config_tlab_min_bytes"},
      {"CICompilerCount", "jvm_compiler_config_threads"},
      {"ReservedCodeCacheSize", "jvm_compiler_config_code_cache_bytes"},
  };
  for (const auto& [flag, family, labels, scale] : settings) {
    EXPECT_DOUBLE_EQ(scrape.Value(family, labels) * scale, NumberAfter(flags, {" " + flag + " ", "="})) << flag;
  }
  for (const Series& flag : scrape.Select("jvm_flag_info")) {
    EXPECT_THAT(After(flags, {" " + flag.labels.at("name") + " ", "= "}),
                testing::StartsWith(flag.labels.at("value") + " "));
  }
}

using HotSpotSources = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(HotSpotSources, Runtimes({Gc::kG1}));

TEST_P(HotSpotSources, SettingsAndCountersAgreeWithJcmd) {
  Jvm jvm(GetParam(),
          {.flags = {"-Xms32m", "-XX:MaxGCPauseMillis=70", "-XX:ParallelGCThreads=3", "-XX:-ResizeTLAB",
                     "-XX:+ExplicitGCInvokesConcurrent", "-XX:HeapDumpPath=/a \"b\"", "-XX:+TieredCompilation",
                     "-XX:TieredStopAtLevel=1"},
           .config = "collectors: {vm_flags: {names: [HeapDumpPath, MaxRAMPercentage, UseG1GC, MaxHeapSize,"
                     " CompilerThreadPriority, MaxMetaspaceSize, HeapDumpOnOutOfMemoryError, UseG1GC, Nonesuch]}}"});
  jvm.Run("Internals.contend 5");
  const Scrape before = WithSources(jvm, {"gc_config", "compiler_config", "vm_flags"});
  const std::string counters = jvm.Jcmd({"PerfCounter.print"});
  const Scrape after = jvm.Scrape();
  std::vector<Expected> counted = {
      {"sun.ci.standardCompiles", "jvm_compilations_total", {{"kind", "standard"}}},
      {"sun.ci.osrCompiles", "jvm_compilations_total", {{"kind", "osr"}}},
      {"sun.ci.standardBytes", "jvm_compilation_bytecode_bytes_total", {{"kind", "standard"}}},
      {"sun.ci.totalBailouts", "jvm_compilation_bailouts_total"},
      {"sun.ci.nmethodCodeSize", "jvm_compilation_code_bytes_total"},
      {"sun.ci.nmethodSize", "jvm_compilation_output_bytes_total"},
  };
  if (GetParam().jdk.version < 25) {
    counted.push_back({"_sync_ContendedLockAttempts", "jvm_monitor_contentions_total"});
    EXPECT_GE(after.Value("jvm_monitor_contentions_total"), 5);
  }
  for (const auto& [counter, family, labels, scale] : counted) {
    EXPECT_LE(before.Value(family, labels), NumberAfter(counters, {counter + "="})) << counter;
    EXPECT_GE(after.Value(family, labels), NumberAfter(counters, {counter + "="})) << counter;
  }

  ExpectSettings(after, jvm.Jcmd({"VM.flags", "-all"}));
  EXPECT_EQ(after.Select("jvm_flag_info").size(), 7);
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("no such flag: Nonesuch\n"));
  EXPECT_TRUE(after.Has("jvm_gc_config_info",
                        {{"gc", "G1"}, {"explicit_gc", "concurrent"}, {"tlab", "fixed"}, {"compressed_oops", "true"}}));
  EXPECT_TRUE(after.Has("jvm_compiler_config_info", {{"mode", "c1"}, {"code_cache_flushing", "true"}}));
  EXPECT_FALSE(after.Has("jvm_exporter_collector_success", {{"collector", "native_memory"}}));
}

TEST_P(HotSpotSources, GcWorkAgreesWithTheGcLog) {
  const bool unified_log = GetParam().jdk.version > 8;
  const Strings logging = unified_log
                              ? Strings{"-Xlog:gc+heap,gc+tlab=debug,gc+age=debug"}
                              : Strings{"-XX:+PrintTLAB", "-XX:+PrintTenuringDistribution", "-XX:+PrintHeapAtGC"};
  JvmOptions options{.flags = {"-Xms128m", "-Xmn24m", "-XX:G1HeapRegionSize=1m"}};
  options.flags.insert(options.flags.end(), logging.begin(), logging.end());
  Jvm jvm(GetParam(), options);
  const Scrape at_start = WithSources(jvm, {"gc_work", "gc_regions"});
  EXPECT_FALSE(at_start.Has("jvm_gc_last_tlab_refills"));
  for (const char* command : {"Internals.array 2500", "Heap.retain 12", "Heap.churn 60"}) jvm.Run(command);
  const Scrape scrape = jvm.Scrape();
  const std::string log = jvm.process().Stdout();
  const std::string tlabs = Last(log, "TLAB totals");
  EXPECT_EQ(scrape.Value("jvm_gc_last_tlab_refills"), NumberAfter(tlabs, {"refills:"}));
  EXPECT_EQ(scrape.Value("jvm_gc_last_tlab_slow_allocations"), NumberAfter(tlabs, {"slow allocs:"}));
  EXPECT_EQ(scrape.Value("jvm_gc_last_tlab_waste_bytes", {{"at", "gc"}}), NumberAfter(tlabs, {" gc:"}));
  EXPECT_EQ(scrape.Value("jvm_gc_last_tlab_waste_bytes", {{"at", "refill"}}), NumberAfter(tlabs, {" slow:"}));
  EXPECT_EQ(scrape.Value("jvm_gc_tenuring_threshold"), NumberAfter(Last(log, "new threshold"), {"new threshold"}));

  const auto regions = [&](const char* type) { return scrape.Value("jvm_gc_regions", {{"type", type}}); };
  EXPECT_EQ(regions("humongous"), 3);
  EXPECT_NEAR(regions("eden"),
              jvm.FreshScrape().Value("jvm_memory_pool_used_bytes", {{"pool", "G1 Eden Space"}}) / kMiB, 1);
  if (unified_log) {
    EXPECT_EQ(regions("old"), NumberAfter(Last(log, "Old regions"), {"->"}));
    EXPECT_EQ(regions("survivor"), NumberAfter(Last(log, "Survivor regions"), {"->"}));
  } else {
    EXPECT_NEAR(regions("old") + 3, jvm.Scrape().Value("jvm_memory_pool_used_bytes", {{"pool", "G1 Old Gen"}}) / kMiB,
                2);
    EXPECT_EQ(regions("survivor"), NumberAfter(Last(log, "region size"), {"K), "}));
  }
}

using DiagnosticSources = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(DiagnosticSources, Runtimes({Gc::kG1}));

TEST_P(DiagnosticSources, AgreeWithJcmdAndTakeNoSafepoint) {
  // The interpreter keeps the code cache still, and the other flags take away the JVM's own safepoints.
  Jvm jvm(GetParam(), {.flags = {kNmt, "-Xint", "-Xcheck:jni", "-XX:+UnlockDiagnosticVMOptions",
                                 "-XX:GuaranteedSafepointInterval=0",
                                 GetParam().jdk.version <= 11 ? "-XX:-UseBiasedLocking" : "-Xint"},
                       .config = kEverySecond});
  const Scrape first = WithSources(jvm, {"native_memory", "compiler_config", "cpu_roles"});
  const Scrape second = jvm.FreshScrape("native_memory");
  EXPECT_EQ(second.Value("jvm_safepoints_total"), first.Value("jvm_safepoints_total"));
  EXPECT_THAT(second.ValuesOf("jvm_exporter_collector_failure_info", "reason"), IsEmpty());
  EXPECT_TRUE(second.Has("jvm_compiler_config_info", {{"mode", "interpreter"}}));
  EXPECT_FALSE(second.Has("jvm_compilation_enabled"));
  EXPECT_THAT(jvm.process().Stdout(), testing::Not(HasSubstr("WARNING")));

  const std::string summary = jvm.Jcmd({"VM.native_memory", "summary"});
  for (const std::string pool : {"Java Heap", "Code", "GC"}) {
    const double reserved = NumberAfter(summary, {" " + pool + " (reserved="}) * 1024;
    EXPECT_NEAR(second.Value("jvm_native_memory_reserved_bytes", {{"pool", pool}}), reserved, reserved / 100);
  }
  EXPECT_EQ(second.Value("jvm_native_memory_committed_bytes", {{"pool", "Java Heap"}}),
            NumberAfter(summary, {"Java Heap", "committed="}) * 1024);
  ASSERT_EQ(second.Has("jvm_code_cache_blobs"), GetParam().jdk.version > 8);
  if (GetParam().jdk.version == 8) return;
  const Scrape later = jvm.FreshScrape("code_cache");
  const std::string cache = jvm.Jcmd({"Compiler.codecache"});
  EXPECT_EQ(later.Value("jvm_code_cache_reserved_bytes"), NumberAfter(cache, {"size="}) * 1024);
  EXPECT_NEAR(later.Value("jvm_code_cache_adapters"), NumberAfter(cache, {"adapters="}), 5);
}

using OtherSources = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(OtherSources, Runtimes({Gc::kG1}, {8, 17, 25}));

TEST_P(OtherSources, CountLoadersAndInstancesWithoutCollecting) {
  Jvm jvm(GetParam(),
          {.flags = {"-Xms128m", "-Xmn96m"},
           .config = "collectors: {class_loaders: {top: 2, period: 1s}, class_histogram: {top: 2, period: 1s}}"});
  jvm.Run("Internals.loaders 1000");
  jvm.Run("Internals.items 200000");
  const Labels item = {{"class", "Internals$Item"}}, loader = {{"type", "Internals$Loader"}};
  const Scrape scrape = jvm.ScrapeUntil("all loaders and items", [&](const Scrape& seen) {
    return seen.Sum("jvm_class_instances", item) == 200000 && seen.Sum("jvm_class_loaders", loader) == 1000;
  });
  EXPECT_EQ(scrape.Value("jvm_class_loader_classes", loader), 1000);
  EXPECT_GT(scrape.Value("jvm_class_loader_metaspace_bytes", loader), 1000 * 256);
  EXPECT_EQ(scrape.Select("jvm_class_instances").size(), 3);
  EXPECT_THAT(scrape.ValuesOf("jvm_class_instance_bytes", "class"), Contains("other"));
  EXPECT_EQ(scrape.Sum("jvm_gc_pause_seconds_count"), 0);
}

/// The CPU time of the threads whose names start with `prefix`, by the scheduler's statistics.
double ThreadSeconds(pid_t pid, const std::string& prefix) {
  double nanoseconds = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    if (ReadFile(task.path() / "comm").starts_with(prefix))
      nanoseconds += std::stod("0" + ReadFile(task.path() / "schedstat"));
  }
  return nanoseconds / 1e9;
}

TEST_P(OtherSources, ProcessAndMachineAgreeWithTheMxBeans) {
  Jvm jvm(GetParam(), {.flags = {"-XX:TieredStopAtLevel=1", "-XX:CICompilerCount=1"},
                       .config = "thresholds: [{name: any, pool: container, above: 1MiB}]"});
  const pid_t pid = jvm.process().pid();
  jvm.Run("Heap.gc 3");
  const auto bean = [&](const std::string& attribute) { return std::stod(jvm.Run("Internals.system " + attribute)); };
  const double cpu_before = bean("ProcessCpuTime") / 1e9;
  const std::pair<const char*, double> least[] = {{"gc", ThreadSeconds(pid, "GC Thread")},
                                                  {"compiler", ThreadSeconds(pid, "C1 Compiler")},
                                                  {"vm", ThreadSeconds(pid, "VM Thread")},
                                                  {"exporter", ThreadSeconds(pid, "jvmexp")}};
  const Scrape scrape = jvm.ScrapeUntil("each role to have its threads' time", [&](const Scrape& seen) {
    return seen.Sum("jvm_cpu_role_seconds_total") >= cpu_before && std::ranges::all_of(least, [&](const auto& role) {
             return seen.Sum("jvm_cpu_role_seconds_total", {{"role", role.first}}) >= role.second;
           });
  });
  const double cpu_after = bean("ProcessCpuTime") / 1e9;
  EXPECT_GE(scrape.Value("process_cpu_seconds_total"), cpu_before - 0.021);
  EXPECT_LE(scrape.Value("process_cpu_seconds_total"), cpu_after + 0.021);
  EXPECT_GT(scrape.Value("jvm_cpu_role_seconds_total", {{"role", "application"}}), 0);
  EXPECT_LE(scrape.Value("jvm_cpu_role_seconds_total", {{"role", "compiler"}}),
            ThreadSeconds(pid, "C1 Compiler") + ThreadSeconds(pid, "C2 Compiler") + ThreadSeconds(pid, "Sweeper") +
                kSchedulerTick);
  EXPECT_EQ(scrape.Value("process_max_fds"), bean("MaxFileDescriptorCount"));
  EXPECT_NEAR(scrape.Value("process_open_fds"), bean("OpenFileDescriptorCount"), 3);
  EXPECT_LE(scrape.Value("process_start_time_seconds"), std::stod(jvm.Run("Internals.startMillis")) / 1000 + 0.02);
  EXPECT_GE(scrape.Value("jvm_machine_cpu_threads"), bean("AvailableProcessors"));
  // Only a recent JDK looks for a limit on the ancestors of its cgroup.
  if (GetParam().jdk.version < 25) return;
  const double machine = scrape.Value("jvm_machine_memory_bytes");
  const double limit = scrape.Sum("jvm_container_memory_limit_bytes");
  EXPECT_EQ(limit > 0 ? std::min(limit, machine) : machine, bean("TotalMemorySize"));
  EXPECT_EQ(scrape.Sum("jvm_memory_threshold_crossings_total", {{"pool", "container"}}),
            scrape.Has("jvm_container_memory_unreclaimable_bytes"));
}

using Jdk17Sources = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(Jdk17Sources, Runtimes({Gc::kDefault}, {17}));

TEST_P(Jdk17Sources, RefuseAManagementTableThatIsNotAsKnown) {
  const std::pair<std::string, std::string> cases[] = {{"version", "unknown version"},
                                                       {"35,1", "unknown layout"},
                                                       {"38,1", "unknown layout"},
                                                       {"35,-1", "unknown layout"}};
  for (const auto& [change, reason] : cases) {
    Jvm jvm(GetParam(), {.flags = {kNmt, "-agentpath:" BUILD_DIR "/tests/libjmm_agent.so=" + change}});
    const Scrape scrape = WithSources(jvm, {"code_cache", "native_memory", "gc_config"});
    EXPECT_THAT(Failure(scrape, "code_cache"), HasSubstr(reason)) << change;
    EXPECT_THAT(Failure(scrape, "native_memory"), HasSubstr(reason)) << change;
    EXPECT_TRUE(scrape.Has("jvm_gc_config_info")) << change;
    EXPECT_EQ(jvm.Exit(), 0) << change;
  }
}

TEST_P(Jdk17Sources, WorkOrSayWhyNotOnAReducedJvm) {
  const Strings sources = {"process", "machine",  "container",       "cpu_roles", "gc_config",
                           "gc_work", "compiler", "compiler_config", "monitors",  "native_memory"};
  struct Case {
    Strings flags;
    std::set<std::string> failing;
    std::string reason;
  };
  const Case cases[] = {
      {{kNmt, "-XX:-UsePerfData"}, {"gc_work", "compiler", "monitors"}, "-XX:-UsePerfData"},
      {{kNmt, "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"}, {"native_memory"}, "Epsilon"},
      {{kNmt, "--limit-modules=java.base"}, {}, ""},
  };
  for (const auto& [flags, failing, reason] : cases) {
    Jvm jvm(GetParam(), {.flags = flags});
    const Scrape scrape = WithSources(jvm, sources);
    for (const std::string& source : sources) {
      EXPECT_EQ(Failure(scrape, source).empty(), !failing.contains(source)) << flags.back() << " " << source;
    }
    for (const std::string& source : failing) EXPECT_THAT(Failure(scrape, source), HasSubstr(reason));
  }
}

TEST_P(Jdk17Sources, AgreeWithAFlightRecording) {
  const TempDir files;
  std::string settings = "<configuration version='2.0'>";
  for (const std::string event :
       {"GCHeapConfiguration", "GCConfiguration", "CPUInformation", "CompilerConfiguration"}) {
    settings += "<event name='jdk." + event +
                "'><setting name='enabled'>true</setting><setting name='period'>beginChunk</setting></event>";
  }
  const std::string recording = "-XX:StartFlightRecording=filename=" + files / "r.jfr" +
                                ",settings=" + files.Write("s.jfc", settings + "</configuration>");
  Jvm jvm(GetParam(),
          {.flags = {"-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1", "-XX:+DisableExplicitGC", recording}});
  const Scrape scrape = WithSources(jvm, {"gc_config", "compiler_config", "machine"});
  ASSERT_EQ(jvm.Exit(), 0);
  const std::string events =
      RunCommand({GetParam().jdk.Tool("jfr"), "-J-XX:TieredStopAtLevel=1", "print", "--json", files / "r.jfr"}).out;
  const Expected fields[] = {
      {"minSize", "jvm_gc_config_heap_bytes", {{"bound", "min"}}},
      {"initialSize", "jvm_gc_config_heap_bytes", {{"bound", "initial"}}},
      {"maxSize", "jvm_gc_config_heap_bytes", {{"bound", "max"}}},
      {"parallelGCThreads", "jvm_gc_config_threads", {{"kind", "parallel"}}},
      {"gcTimeRatio", "jvm_gc_config_time_ratio"},
      {"threadCount", "jvm_compiler_config_threads"},
      {"sockets", "jvm_machine_cpu_sockets"},
  };
  for (const Expected& field : fields) {
    EXPECT_EQ(scrape.Value(field.family, field.labels), NumberAfter(events, {'"' + field.truth + "\":"}))
        << field.truth;
  }
  EXPECT_THAT(events, HasSubstr("\"isExplicitGCDisabled\": true"));
  EXPECT_TRUE(scrape.Has("jvm_gc_config_info", {{"gc", "Parallel"}, {"explicit_gc", "ignored"}}));
  EXPECT_FALSE(scrape.Has("jvm_gc_config_pause_target_seconds"));
  EXPECT_FALSE(scrape.Has("jvm_gc_regions"));
}

}  // namespace
}  // namespace jvm_exporter::test
