// Usage: soak SECONDS
// Keeps a JVM in a GC storm, churning threads and class loaders and leaking again and again, under good, slow and rude
// clients. The agent has rules, gathers evidence, pushes and keeps last words, and its file is edited all the time.
// Fails unless every good scrape is answered and resident memory, descriptors and JNI references stay flat.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iostream>
#include <list>
#include <thread>

#include "tests/support/jvm.h"
#include "tests/support/process_use.h"
#include "tests/support/receiver.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;

/// The JVM's own allocator and compiler wander by a few mebibytes.
constexpr double kFlatMiB = 8;

std::jthread Repeat(std::chrono::milliseconds rest, const std::function<void()>& work) {
  return std::jthread([=](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(rest)) work();
  });
}

std::list<std::jthread> BadClients(std::uint16_t port) {
  const std::string request = "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n";
  std::list<std::jthread> clients;
  for (const std::string& rude : {request, request.substr(0, 20), std::string("\x16\x03\x01 nonsense\r\n\r\n"),
                                  "GET /" + std::string(40'000, 'x'), std::string()}) {
    clients.push_back(Repeat(50ms, [=] { Connection(port).Send(rude); }));
  }
  for (int slow = 0; slow < 4; ++slow) {
    clients.push_back(Repeat(0ms, [=] {
      const Connection connection(port);
      for (const char c : request) {
        connection.Send({&c, 1});
        std::this_thread::sleep_for(20ms * (slow + 1));
      }
    }));
  }
  return clients;
}

/// The lower of two counts, since a reload or a pass over the MBeans holds some for a moment.
int JniReferences(const Jvm& jvm) {
  const auto count = [&] {
    const std::string dump = jvm.Jcmd({"Thread.print"});
    return std::stoi(dump.substr(dump.find(':', dump.find("JNI global ref")) + 1));
  };
  return std::min(count(), count());
}

/// Each edition has other rules, labels, thresholds and sources' options than the one before.
std::string Edition(int number, const Receiver& receiver, const TempDir& state) {
  const std::string n = std::to_string(number);
  return "state_dir: " + state.path().string() + "\npush: {url: 'http://" + receiver.address() + "', interval: 2s}\n" +
         "labels: {edition: e" + n + "}\ncollectors: {deadlocks: {period: " + std::to_string(1 + number % 2) + "s}}\n" +
         "extra_thresholds:\n- {name: leak, pool: old, kind: collection_usage, above: 48MiB}\n" + "- {name: t" + n +
         ", pool: heap, above: 16MiB}\n" +
         "rules:\n- {pattern: 'kafka.(\\w+)<type=(\\w+), name=(\\w+)><>Count', name: e" + n + "_$1_$2_$3}\n";
}

bool HasAllAtWork(const Scrape& scrape) {
  return scrape.Has("jvm_incident_suspect_info", {{"type", "crossing"}}) &&
         scrape.Sum("jvm_exporter_pushes_total") > 0 && scrape.Sum("jmx_config_reload_success_total") > 0 &&
         scrape.text().find("_server_") != std::string::npos;
}

/// The lowest resident memory in that time: a leak raises the floor, and a passing buffer does not.
double LowestResident(pid_t pid, std::chrono::steady_clock::duration time) {
  double lowest = ResidentMiB(pid);
  for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(200ms);
    lowest = std::min(lowest, ResidentMiB(pid));
  }
  return lowest;
}

bool Soak(std::chrono::milliseconds time) {
  const Receiver receiver;
  const TempDir state;
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xms256m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1"},
                             .config = Edition(0, receiver, state)});
  const pid_t pid = jvm.process().pid();
  const std::uint16_t port = jvm.port().number();
  for (const char* command : {"KafkaLike.start 20", "Load.storm", "Load.leakAgainAndAgain"}) jvm.Run(command);
  std::atomic<long> scrapes = 0;
  std::atomic<long> unanswered = 0;
  std::list<std::jthread> clients = BadClients(port);
  for (const char* headers : {"", "Accept: application/openmetrics-text\r\nAccept-Encoding: gzip\r\n"}) {
    clients.push_back(Repeat(20ms, [&, headers] {
      for (const char* target : {"/metrics", "/events"}) {
        const HttpReply reply = Get(port, target, headers);
        ++scrapes;
        if (reply.status != 200 || reply.Header("content-length") != std::to_string(reply.body.size())) ++unanswered;
      }
    }));
  }
  clients.push_back(Repeat(5s, [&, number = std::make_shared<int>(0)] {
    std::filesystem::rename(jvm.files().Write("next.yaml", Edition(++*number, receiver, state)),
                            jvm.files() / "config.yaml");
  }));
  jvm.ScrapeUntil("a reload, a push, a rule's series and a suspect", HasAllAtWork);

  // The first quarter warms up. Asking for the references opens a socket, so descriptors are counted after that.
  std::this_thread::sleep_for(time / 4);
  const int references_before = JniReferences(jvm);
  const std::ptrdiff_t descriptors = OpenDescriptors(pid);
  const double resident_before = LowestResident(pid, time / 4);
  std::this_thread::sleep_for(time / 4);
  const double resident_after = LowestResident(pid, time / 4);
  const int references_after = JniReferences(jvm);
  clients.clear();
  WaitUntil("descriptors to return to their level", [&] { return OpenDescriptors(pid) <= descriptors; });

  const Scrape last = jvm.Scrape();
  std::cout << scrapes << " good requests, " << unanswered << " unanswered; " << last.Sum("jvm_gc_pause_seconds_count")
            << " pauses, " << last.Value("jvm_threads_started_total") << " threads, "
            << last.Value("jvm_classes_unloaded_total") << " classes unloaded\n"
            << last.Value("jmx_config_reload_success_total") << " reloads, " << last.Value("jvm_exporter_pushes_total")
            << " pushes, " << last.Sum("jvm_memory_threshold_crossings_total", {{"threshold", "leak"}})
            << " leaks\nresident MiB " << resident_before << " to " << resident_after << "; JNI global references "
            << references_before << " to " << references_after << "; descriptors " << descriptors << " under load, "
            << OpenDescriptors(pid) << " after\n"
            << jvm.process().Stderr();
  return scrapes > 0 && unanswered == 0 && last.Sum("jvm_exporter_push_failures_total") == 0 &&
         resident_after - resident_before < kFlatMiB && references_after <= references_before &&
         jvm.process().Stderr().empty() && jvm.Exit() == 0;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  const int seconds = argc == 2 ? std::stoi(argv[1]) : 0;
  if (seconds <= 0 || seconds > 86'400) throw std::invalid_argument("give the time in seconds, up to 86400");
  const bool passed = jvm_exporter::test::Soak(std::chrono::seconds(seconds));
  std::cout << (passed ? "The soak passed.\n" : "The soak FAILED.\n");
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "soak: " << error.what() << '\n';
  return 1;
}
