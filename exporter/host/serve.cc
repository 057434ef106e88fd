#include "exporter/host/serve.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <functional>
#include <thread>
#include <utility>

#include "exporter/host/host.h"
#include "exporter/http/web_server.h"
#include "hooks/warn.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kLongestDiscoveryPeriod = 2s;
constexpr int kPollsPerDiscovery = 8;
constexpr std::chrono::milliseconds kLogPeriod = 1s;

/// For the rest of the process's life. A failure is reported at most once a minute.
void Repeat(std::chrono::milliseconds period, std::function<void()> work) {
  std::thread([period, work = std::move(work)] {
    for (Clock::time_point quiet_until;; std::this_thread::sleep_for(period)) {
      try {
        work();
      } catch (const std::exception& error) {
        if (Clock::now() < quiet_until) continue;
        Warn(error.what());
        quiet_until = Clock::now() + 1min;
      }
    }
  }).detach();
}

}  // namespace

void PrepareForManyJvms() {
  // Each JVM takes a descriptor, and the usual soft limit is 1024.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
#ifdef __GLIBC__
  // Each scrape reuses the memory of the last. By default every HTTP worker would keep a scrape's worth in an arena of
  // its own, and the large blocks would be faulted in anew each time.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

void ServeHost(const Config& config, const std::string& procfs) {
  PrepareForManyJvms();
  sigset_t ending;
  sigemptyset(&ending);
  for (const int signal : {SIGTERM, SIGINT}) sigaddset(&ending, signal);
  pthread_sigmask(SIG_BLOCK, &ending, nullptr);

  // The threads share it, so that it outlives them even if this function throws.
  const auto host = std::make_shared<Host>(config, procfs);
  host->Discover();
  {
    const WebServer server(config.web, *host, BusyPort::kFail);
    Warn("listening on " + ListenAddress{config.web.listen.host, server.port()}.ToString());
    const auto discovery_period = std::min(config.host.poll_interval * kPollsPerDiscovery, kLongestDiscoveryPeriod);
    Repeat(config.host.poll_interval, [host, discovery_period, next = Clock::now() + discovery_period]() mutable {
      host->Poll();
      if (Clock::now() < next) return;
      next = Clock::now() + discovery_period;
      host->Discover();
    });
    if (!config.host.verbose_gc_logs.empty()) Repeat(kLogPeriod, [host] { host->FollowLogs(); });
    int signal = 0;
    sigwait(&ending, &signal);
  }
  // The readers have nothing to save, and one may be deep in a large log or stuck in a file system.
  std::_Exit(0);
}

}  // namespace jvm_exporter
