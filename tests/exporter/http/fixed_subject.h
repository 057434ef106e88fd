#pragma once

#include <atomic>
#include <filesystem>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "exporter/http/web_server.h"

namespace jvm_exporter::test {

/// Tells of whatever a test has put in it.
struct FixedSubject final : Subject {
  struct History {
    std::vector<prometheus::ClientMetric::Label> labels;
    std::vector<Event> events;
  };

  void CollectInto(Snapshot& out) const override {
    if (fails) throw std::runtime_error("the subject failed");
    out.Merge(values);
  }
  void VisitEvents(const EventVisitor& visit) const override {
    for (const History& history : histories) visit(history.labels, history.events);
  }
  [[nodiscard]] std::chrono::nanoseconds StalledFor() const override { return stalled; }

  Snapshot values;
  std::vector<History> histories;
  std::atomic<std::chrono::nanoseconds> stalled{};
  std::atomic<bool> fails = false;
};

inline WebConfig OnAnyPort() { return {.listen = {"127.0.0.1", 0}}; }

inline std::ptrdiff_t OwnDescriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

}  // namespace jvm_exporter::test
