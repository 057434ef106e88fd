// Usage: soak SECONDS
// Keeps a JVM in a GC storm, churning threads and class loaders, under good, slow and rude clients. Fails unless every
// good scrape is answered and resident memory, descriptors and JNI references stay flat.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iostream>
#include <list>
#include <thread>

#include "tests/support/jvm.h"
#include "tests/support/process_use.h"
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

int JniReferences(const Jvm& jvm) {
  const std::string dump = jvm.Jcmd({"Thread.print"});
  return std::stoi(dump.substr(dump.find(':', dump.find("JNI global ref")) + 1));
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
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xms128m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1"}});
  const pid_t pid = jvm.process().pid();
  const std::uint16_t port = jvm.port().number();
  jvm.Run("Load.storm");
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
            << last.Value("jvm_classes_unloaded_total") << " classes unloaded\nresident MiB " << resident_before
            << " to " << resident_after << "; JNI global references " << references_before << " to " << references_after
            << "; descriptors " << descriptors << " under load, " << OpenDescriptors(pid) << " after\n"
            << jvm.process().Stderr();
  return scrapes > 0 && unanswered == 0 && resident_after - resident_before < kFlatMiB &&
         references_after <= references_before && jvm.process().Stderr().empty() && jvm.Exit() == 0;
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
