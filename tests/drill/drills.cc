// What each drill stages, and what must be announced. Heaps are of 256 MiB.

#include <csignal>
#include <fstream>

#include "tests/drill/stage.h"
#include "tests/support/host_exporter.h"
#include "tests/support/incidents.h"

namespace jvm_exporter::test {
namespace {

using Staging = std::function<void(Stage&)>;

/// From a change in a JVM to a notification: a scrape, an evaluation and Alertmanager's wait, and some slack.
constexpr int kToBeHeard = 50;

/// For those that take all the CPU they can get.
Strings Meekly() { return {"nice", "-n", "19"}; }

/// Starts a JVM, lets it be scraped for a while, and begins the incident with a command.
Staging Running(const std::string& command, const Strings& flags = {}, int linger = 0) {
  return [=](Stage& stage) {
    Jvm& jvm = stage.Start({.flags = flags});
    Stage::Wait(30);
    stage.Begin();
    stage.Run(jvm, command);
    Stage::Wait(linger);
  };
}

/// The incident is over before the JVM is first scraped.
Staging BeforeTheFirstScrape(const std::string& command, const Strings& flags, const std::string& config = "") {
  return [=](Stage& stage) {
    Stage::Wait(40);
    Jvm& jvm = stage.Launch({.flags = flags, .config = config});
    stage.Run(jvm, command);
    stage.Begin();
    stage.Run(jvm, "Heap.gc 1");
    stage.Scrape(jvm.port().address());
    Stage::Wait(70);
  };
}

void Leak(Stage& stage) {
  Jvm& jvm = stage.Start();
  stage.Run(jvm, "Shapes.keep 25");
  stage.Begin();
  // 225 MiB in ten minutes.
  stage.Run(jvm, "Incidents.serve 800 8 300");
}

void Spiral(Stage& stage) {
  Jvm& jvm = stage.Start({.flags = {"-XX:-UseGCOverheadLimit", "-Xms64m", "-Xmx64m"}, .launcher = Meekly()});
  Stage::Wait(40);
  stage.Begin();
  jvm.Start("Load.spiral");
  Stage::Wait(130);
}

void AllocationStalls(Stage& stage) {
  Jvm& jvm = stage.Start({.launcher = Meekly()});
  stage.Run(jvm, "Shapes.keep 160");
  Stage::Wait(40);
  stage.Begin();
  stage.Run(jvm, "Incidents.flood 130");
}

void Freeze(Stage& stage) {
  Jvm& jvm = stage.Start();
  Stage::Wait(45);
  jvm.process().Signal(SIGSTOP);
  Stage::Wait(6);
  jvm.process().Signal(SIGCONT);
  stage.Begin();
  Stage::Wait(70);
}

void SlowSafepointBeforeTheFirstScrape(Stage& stage) {
  Stage::Wait(200);
  Jvm& jvm = stage.Launch({.flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:-UseCountedLoopSafepoints"}});
  const std::string flag = jvm.files().Write("flag", "0");
  jvm.Start("Stall.until " + flag);
  jvm.ScrapeUntil("a stall of 6 s", [](const Scrape& now) { return now.Sum("jvm_stalled_seconds") > 6; });
  std::fstream(flag) << '1';
  jvm.Finish();
  stage.Begin();
  stage.Scrape(jvm.port().address());
  Stage::Wait(70);
}

void NativeLeak(Stage& stage) {
  Jvm& jvm = stage.Start({.launcher = stage.WithMemoryLimit(512)});
  stage.Begin();
  stage.Run(jvm, "Incidents.leakNativeMemory 600 1024");
}

void Pinned(Stage& stage) {
  // After the others that want CPU, and ahead of the rest.
  Stage::Wait(190);
  Jvm& jvm = stage.Start({.launcher = {"taskset", "-c", "0", "nice", "-n", "-10"}});
  stage.Begin();
  stage.Run(jvm, "Incidents.spin 300");
}

void Throttled(Stage& stage) {
  Jvm& jvm = stage.Start({.launcher = stage.WithCpuQuota(5)});
  stage.Begin();
  stage.Run(jvm, "Incidents.spin 270");
}

Staging RestartAfter(int signal) {
  return [=](Stage& stage) {
    const ReservedPort port;
    const TempDir files;
    const JvmOptions options{.argument = port.address() + ":" + files.Write("config.yaml", "state_dir: state")};
    Jvm& first = stage.Launch(options);
    stage.Scrape(port.address());
    Stage::Wait(50);
    first.process().Signal(signal);
    first.process().Wait();
    stage.Begin();
    stage.Launch(options);
    Stage::Wait(70);
  };
}

void Death(Stage& stage) {
  Jvm& jvm = stage.Start();
  Stage::Wait(50);
  jvm.process().Signal(SIGKILL);
  stage.Begin();
  Stage::Wait(190);
}

/// Live data grows to `mib` in that time, and stays.
Staging Settling(int seconds, int mib) {
  return [=](Stage& stage) {
    Jvm& jvm = stage.Start();
    stage.Run(jvm, "Incidents.serve " + std::to_string(seconds) + " 8 " + std::to_string(mib));
    stage.Run(jvm, "Incidents.serve " + std::to_string(560 - seconds) + " 8 0");
  };
}

void RollingDeploy(Stage& stage) {
  Jvm* old = nullptr;
  for (const std::string pod : {"a", "b", "c", "d", "e"}) {
    Jvm& next = stage.Launch();
    stage.Scrape(next.port().address(), {{"pod", pod}});
    Stage::Wait(20);
    if (old != nullptr) old->Exit();
    // A pod is a target until its grace period is over.
    Stage::Wait(30);
    if (old != nullptr) stage.StopScraping(old->port().address());
    old = &next;
  }
}

void PendingPod(Stage& stage) {
  const ReservedPort port;
  stage.Scrape(port.address(), {{"pod", "pending"}});
  Stage::Wait(300);
}

void ShortLivedTools(Stage& stage) {
  const HostExporter host({});
  stage.Scrape(host.port().address());
  for (int run = 0; run < 6; ++run) {
    Jvm& tool = stage.Launch({.agent = false});
    host.Show(tool.process().pid());
    stage.Run(tool, "Incidents.serve 30 8 20");
    tool.Exit();
    Stage::Wait(5);
  }
  Stage::Wait(180);
}

}  // namespace

const std::vector<Drill>& Drills() {
  using enum Gc;
  const Strings metaspace = {"-XX:MaxMetaspaceSize=48m"};
  const Strings direct = {"-XX:MaxDirectMemorySize=32m"};
  const std::vector<Gc> all = Drill().collectors;
  const std::string leaking_line =
      "allocated at .* Incidents.*:" + std::to_string(MarkedLines("tests/workloads/Incidents.java", "leak").at(0));
  const Expectation nothing;
  static const std::vector<Drill> drills = {
      {"leak", Leak, {"critical", "JvmHeapFillingFast", -120, leaking_line}, all, {{"warning", "JvmHeapLeak", -3600}}},
      {"spiral", Spiral, {"critical", "JvmGcDeathSpiral", 120}, {kG1, kParallel}},
      {"allocation-stalls", AllocationStalls, {"critical", "JvmAllocationStalls", 120}, {kZgc, kShenandoah}},
      {"freeze", Freeze, {"warning", "JvmLongStall", 60, "held from outside"}},
      {"early-stall",
       SlowSafepointBeforeTheFirstScrape,
       {"warning", "JvmLongStall", 60, "thread spinner held up (ZMarkStart|.* in Stall.spin)"}},
      {"metaspace",
       Running("Incidents.leakLoaders 600 30", metaspace),
       {"warning", "JvmMetaspaceFilling", -1, "loaded by Loaders.Small"}},
      {"sudden-metaspace",
       BeforeTheFirstScrape("Incidents.leakLoaders 1 9000000", metaspace),
       {"critical", "JvmOutOfMemory", 60, "Loaders.Small"}},
      {"buffers", Running("Incidents.leakBuffers 600 128", direct), {"warning", "JvmDirectBuffersFilling", -1}},
      {"sudden-buffers",
       BeforeTheFirstScrape("Incidents.leakBuffers 1 9000000", direct, "collectors: {direct_buffer_callers: true}"),
       {"warning", "JvmMemoryThresholdCrossed", 60, "hit the limit .*leakBuffers"}},
      {"threads",
       Running("Incidents.leakThreads 190 10"),
       {"warning", "JvmThreadSurge", 180, "threads named leaked .*Crowd.idle"}},
      {"descriptors", Running("Incidents.leakDescriptors 190 10"), {"warning", "JvmFileDescriptorSurge", 180}},
      {"native-memory", NativeLeak, {"critical", "JvmContainerMemoryFilling", -1}},
      // It takes a whole processor, and has nothing to do with the collector.
      {"pinned", Pinned, {"warning", "JvmCpuPinned", 300, "threads named main at Incidents.spin"}, {kG1}},
      {"throttled", Throttled, {"warning", "JvmCpuThrottled", 270, "threads named main at Incidents.spin"}},
      {"restart", RestartAfter(SIGTERM), {"info", "JvmRestarted", 60, "ended: signal"}},
      {"bad-restart", RestartAfter(SIGKILL), {"warning", "JvmEndedBadly", 60, "ended: killed"}, {kG1}},
      {"deadlock",
       Running("Locks.deadlockMonitors", {}, 80 + kToBeHeard),
       {"critical", "JvmDeadlock", 80 + kToBeHeard, "thread crossing waits .* at Locks.runHolding"}},
      {"death", Death, {"critical", "JvmExporterDown", 130 + kToBeHeard}},
      {"warm-up", Settling(240, 160), nothing, all, nothing},
      {"steady", Settling(5, 150), nothing, all, nothing},
      {"class-churn", Running("Incidents.churnLoaders 400 300", metaspace)},
      {"buffer-churn", Running("Incidents.churnBuffers 400 2048", direct)},
      {"rolling-deploy", RollingDeploy},
      {"pending-pod", PendingPod, nothing, {kG1}},
      {"tools", ShortLivedTools},
  };
  return drills;
}

std::string NameOfRun(const Drill& drill, Gc gc) { return drill.name + "." + Runtime{{}, gc}.Name().substr(4); }

}  // namespace jvm_exporter::test
