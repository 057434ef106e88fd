#pragma once

// For the tests that break a JVM, or the exporter's view of it.

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

/// The library made from tests/agents/<name>.cc, and the flag that loads it as an agent.
inline std::string TestLibrary(const std::string& name) { return BUILD_DIR "/tests/lib" + name + ".so"; }
inline std::string TestAgent(const std::string& name, const std::string& argument) {
  return "-agentpath:" + TestLibrary(name) + "=" + argument;
}

/// Those of these pairs whose JDK is installed: a spread of the matrix, for tests that are too slow for all of it.
inline std::vector<Runtime> Spread(const std::vector<std::pair<int, Gc>>& pairs) {
  std::vector<Runtime> runtimes;
  for (const auto& [version, gc] : pairs) std::ranges::copy(Runtimes({gc}, {version}), std::back_inserter(runtimes));
  return runtimes;
}

/// The reason that each failing source gives.
inline Labels Failures(const Scrape& scrape) {
  Labels reasons;
  for (const Series& failure : scrape.Select("jvm_exporter_collector_failure_info")) {
    reasons[failure.labels.at("collector")] = failure.labels.at("reason");
  }
  return reasons;
}

/// Waits until no source is failing and the pools are being sampled.
inline Scrape Recovered(Jvm& jvm) {
  jvm.FreshScrape("memory");
  return jvm.ScrapeUntil("every source to work", [](const Scrape& scrape) { return Failures(scrape).empty(); });
}

/// Threads that each call `step` with their own number, again and again, for as long as this object lives.
class Load {
 public:
  Load(int threads, const std::function<void(int)>& step) {
    for (int i = 0; i < threads; ++i) {
      threads_.emplace_back([i, step](const std::stop_token& stop) {
        while (!stop.stop_requested()) step(i);
      });
    }
  }

 private:
  std::vector<std::jthread> threads_;
};

}  // namespace jvm_exporter::test
