#include "exporter/cli/serve.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "exporter/agent/all_sources.h"
#include "exporter/config/reloader.h"
#include "exporter/http/web_server.h"
#include "hooks/host/host.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kLongestDiscoveryPeriod = 2s;
constexpr int kPollsPerDiscovery = 8;
constexpr std::chrono::milliseconds kLogPeriod = 1s;

/// Runs `work` for the rest of the process's life, resting as long as `period` says. A failure is reported at most once
/// a minute.
void Repeat(std::function<Clock::duration()> period, std::function<void()> work) {
  std::thread([period = std::move(period), work = std::move(work)] {
    for (Clock::time_point quiet_until;; std::this_thread::sleep_for(period())) {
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

/// Host mode: the JVMs of the machine, the server that tells of them, and the configuration of both.
class HostService {
 public:
  HostService(const std::string& file, const std::optional<ListenAddress>& listen, std::string procfs)
      : procfs_(std::move(procfs)),
        reloader_({file, listen, HostSources(), [this](const Config& config) { Apply(config); }}) {
    reloader_.Load();
  }

  /// Once it has been called, the service must never be destroyed.
  void StartThreads() {
    Repeat([this] { return Rest(); }, [this] { PollIfDue(); });
    Repeat([] { return kLogPeriod; }, [this] { host_->FollowLogs(); });
    if (reloader_.has_file()) std::thread([this] { reloader_.Watch(Latch()); }).detach();
  }

 private:
  /// Host mode has no hooks, and so nothing that a restart is needed to switch.
  static std::vector<SourceSpec> HostSources() {
    std::vector<SourceSpec> sources = AllSources();
    for (SourceSpec& source : sources) source.needs_restart = false;
    return sources;
  }

  void Apply(const Config& config) {
    Host::Settings settings{config.host, config.AllThresholds(), config.sources};
    if (server_) {
      server_->Configure(config.web);
      return host_->Configure(std::move(settings));
    }
    host_.emplace(std::move(settings), procfs_).Discover();
    polled_with_ = host_->settings();
    server_.emplace(config.web, *host_, BusyPort::kFail, &reloader_);
    Warn("listening on " + ListenAddress{config.web.listen.host, server_->port()}.ToString());
  }

  /// At most a second, so that new settings do not wait out a long interval.
  [[nodiscard]] Clock::duration Rest() const {
    const std::chrono::milliseconds interval = polled_with_->options.poll_interval;
    return interval <= 1s ? interval : std::min<Clock::duration>(polled_at_ + interval - Clock::now(), 1s);
  }

  void PollIfDue() {
    const std::shared_ptr<const Host::Settings> settings = host_->settings();
    const bool changed = std::exchange(polled_with_, settings) != settings;
    const std::chrono::milliseconds interval = settings->options.poll_interval;
    const Clock::time_point now = Clock::now();
    if (!changed && now < polled_at_ + interval) return;
    polled_at_ = now;
    host_->Poll();
    if (!changed && now < discovered_at_ + std::min(interval * kPollsPerDiscovery, kLongestDiscoveryPeriod)) return;
    discovered_at_ = now;
    host_->Discover();
  }

  const std::string procfs_;
  std::optional<Host> host_;
  std::shared_ptr<const Host::Settings> polled_with_;
  Clock::time_point polled_at_, discovered_at_ = Clock::now();
  Reloader reloader_;
  std::optional<WebServer> server_;
};

}  // namespace

void PrepareForManyJvms() {
  // Each JVM takes a descriptor, and the usual soft limit is 1024.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
#ifdef __GLIBC__
  // A scrape's large blocks go back to the system. By default every HTTP worker would keep a scrape's worth.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
#endif
}

void ServeHost(const std::string& file, const std::optional<ListenAddress>& listen, const std::string& procfs) {
  PrepareForManyJvms();
  sigset_t ending;
  sigemptyset(&ending);
  for (const int signal : {SIGTERM, SIGINT}) sigaddset(&ending, signal);
  pthread_sigmask(SIG_BLOCK, &ending, nullptr);

  HostService service(file, listen, procfs);
  if (!WarnIfItThrows("host mode cannot run", [&] { service.StartThreads(); })) std::_Exit(1);
  int signal = 0;
  sigwait(&ending, &signal);
  // The readers have nothing to save, and one may be deep in a large log or stuck in a file system.
  std::_Exit(0);
}

}  // namespace jvm_exporter
