#pragma once

#include <atomic>
#include <deque>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "exporter/config/web_config.h"
#include "exporter/format/text_encoder.h"
#include "exporter/scrape/assemble.h"

namespace jvm_exporter::test {

/// Tells of whatever a test has put in it.
struct FixedSubject final : Subject {
  struct Labelled {
    std::vector<Label> labels;
    std::vector<Event> events;
    Snapshot values;
  };

  void VisitValues(const ValueVisitor& visit) const override {
    if (fails) throw std::runtime_error("the subject failed");
    visit({}, values);
    for (const Labelled& jvm : jvms) visit(jvm.labels, jvm.values);
  }
  void VisitEvents(const EventVisitor& visit) const override {
    for (const Labelled& jvm : jvms) visit(jvm.labels, jvm.events);
  }
  [[nodiscard]] std::chrono::nanoseconds StalledFor() const override { return stalled; }

  Snapshot values;
  std::vector<Labelled> jvms;
  std::atomic<std::chrono::nanoseconds> stalled{};
  std::atomic<bool> fails = false;
};

inline std::string Encode(Snapshot values, const Format& format = kPrometheusText, const ScrapeOptions& options = {}) {
  FixedSubject subject;
  subject.values = std::move(values);
  return AssembleScrape(subject, format, options);
}

inline WebConfig OnAnyPort() { return {.listen = {"127.0.0.1", 0}}; }

}  // namespace jvm_exporter::test
