#include "hooks/process/cpu_roles.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <latch>
#include <optional>
#include <thread>

#include "hooks/process/clocks.h"
#include "tests/support/scrape.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

/// A thread that takes a name, uses some CPU time, and then idles until this object goes.
class BusyThread {
 public:
  BusyThread(const char* name, int millis)
      : thread_([=, this] {
          pthread_setname_np(pthread_self(), name);
          while (ThreadCpuTime() < std::chrono::milliseconds(millis)) {
          }
          idle_.count_down();
          released_.wait();
        }) {
    idle_.wait();
  }
  ~BusyThread() { released_.count_down(); }

 private:
  std::latch idle_{1}, released_{1};
  std::jthread thread_;
};

double SecondsOf(CpuRoles& source, const std::string& role) {
  Snapshot out;
  source.Read(out);
  return Scrape(out).Value("jvm_cpu_role_seconds_total", {{"role", role}});
}

TEST(CpuRoles, KeepsTheTimeOfThreadsThatHaveEnded) {
  const BusyThread vm("VM Thread", 0);
  std::optional<BusyThread> compiler(std::in_place, "C2 CompilerThre", 30);
  CpuRoles source;
  const double compiling = SecondsOf(source, "compiler");
  const double application = SecondsOf(source, "application");
  EXPECT_GE(compiling, 0.03);
  compiler.reset();
  {
    const BusyThread unseen("worker-1", 20);
  }
  EXPECT_GE(SecondsOf(source, "compiler"), compiling);
  double later = application;
  WaitUntil("a new sum", [&] { return (later = SecondsOf(source, "application")) != application; });
  EXPECT_GE(later, application + 0.019);
  EXPECT_EQ(SecondsOf(source, "gc"), 0);

  const BusyThread late("GC Thread#7", 20);
  WaitUntil("the new thread", [&] { return SecondsOf(source, "gc") >= 0.02; });
}

TEST(CpuRoles, FailsWhereThreadsHaveNoNames) {
  CpuRoles source;
  EXPECT_THROW(SecondsOf(source, "application"), std::runtime_error);
}

}  // namespace
}  // namespace jvm_exporter::test
