// Usage: drill [--record] [NAME...]
// Stages the drills of those names, or all, side by side, and prints when and how each was announced, and with what
// cause. A name is that of a drill, as in "leak", or of one of its runs, as in "leak.G1". With --record it saves what
// was scraped.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "tests/drill/recording.h"
#include "tests/drill/stage.h"
#include "tests/support/alertmanager.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

struct Announcement {
  std::string alert;
  std::string severity;
  double time;
  std::string description;
};

struct Run {
  const Drill& drill;
  Gc gc;
  std::string name = NameOfRun(drill, gc);
  Timeline timeline{};
  std::string error{};
  std::vector<Announcement> heard{};

  void Perform(Targets& targets) {
    Stage stage(name, gc, targets);
    try {
      drill.stage(stage);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    stage.End();
    timeline = stage.timeline();
    // Until Prometheus has forgotten the target.
    Stage::Wait(10);
  }

  [[nodiscard]] bool Holds() const {
    const Expectation& expected = drill.expected;
    if (!error.empty() || expected.severity.empty()) return error.empty() && heard.empty();
    return std::ranges::any_of(heard, [&](const Announcement& one) {
      return one.severity == expected.severity && std::regex_match(one.alert, std::regex(expected.alerts)) &&
             one.time <= timeline.Deadline(expected) && std::regex_search(one.description, std::regex(expected.cause));
    });
  }

  void Print() const {
    std::cout << std::left << std::setw(7) << (Holds() ? "ok" : "FAILED") << std::setw(30) << name << error;
    if (heard.empty()) std::cout << "nothing";
    for (const Announcement& one : heard) {
      if (&one != heard.data()) std::cout << '\n' << std::setw(37) << "";
      std::cout << one.alert << " (" << one.severity << ") after " << std::lround(one.time - timeline.onset) << " s";
      if (one.time < timeline.ran_out)
        std::cout << ", " << std::lround(timeline.ran_out.value_or(0) - one.time) << " s before it ran out";
      if (!one.description.empty()) std::cout << '\n' << std::setw(39) << "" << one.description;
    }
    std::cout << '\n';
  }
};

std::list<Run> Chosen(const Strings& names) {
  std::list<Run> runs;
  Strings unknown = names;
  for (const Drill& drill : Drills()) {
    for (const Gc gc : drill.collectors) {
      const auto is_it = [&](const std::string& name) { return name == drill.name || name == NameOfRun(drill, gc); };
      if (names.empty() || std::ranges::any_of(names, is_it)) runs.push_back({drill, gc});
      std::erase_if(unknown, is_it);
    }
  }
  if (unknown.empty()) return runs;
  std::string message = "there is no drill '" + unknown[0] + "'; there are";
  for (const Drill& drill : Drills()) message += " " + drill.name;
  throw std::invalid_argument(message);
}

void Hear(std::list<Run>& runs, const json& entry) {
  const Labels alert = entry.at("labels");
  Run& run = *std::ranges::find(runs, alert.at("drill"), &Run::name);
  if (std::ranges::count(run.heard, alert.at("alertname"), &Announcement::alert) != 0) return;
  run.heard.push_back(
      {alert.at("alertname"), alert.at("severity"), UnixTime(), entry.at("annotations").value("description", "")});
}

int Main(Strings names) {
  const bool records = std::erase(names, "--record") != 0;
  std::list<Run> runs = Chosen(names);
  Targets targets;
  Alertmanager alertmanager;
  const Prometheus prometheus(
      {.configuration = EditedCopy("deploy/prometheus/prometheus.yaml",
                                   {{"- alerts.yaml", "- " SOURCE_DIR "/deploy/prometheus/alerts.yaml"},
                                    {"127.0.0.1:9093", alertmanager.address()},
                                    {"static_configs:\n      - targets: [\"127.0.0.1:9404\"]",
                                     "file_sd_configs: [{files: ['" + targets.path() + "']}]"}})});

  std::atomic<std::size_t> finished = 0;
  std::list<std::jthread> threads;
  for (Run& run : runs) {
    threads.emplace_back([&, delay = std::chrono::milliseconds(400) * threads.size()] {
      std::this_thread::sleep_for(delay);
      run.Perform(targets);
      ++finished;
    });
  }
  for (std::size_t read = 0; finished < runs.size(); Stage::Wait(1)) {
    for (const Strings bodies = alertmanager.Notifications(); read < bodies.size(); ++read) {
      const json notification = json::parse(bodies[read]);
      for (const json& alert : notification.at("alerts")) Hear(runs, alert);
    }
    // These are routed to nobody.
    const json active = json::parse(Get(prometheus.port(), "/api/v1/alerts").body);
    for (const json& alert : active.at("data").at("alerts")) {
      if (alert.at("state") == "firing" && alert.at("labels").at("severity") == "info") Hear(runs, alert);
    }
  }
  threads.clear();

  for (const Run& run : runs) {
    run.Print();
    if (records && run.error.empty())
      std::ofstream(RecordingPath(run.name)) << Record(prometheus, run.name, run.timeline);
  }
  return std::ranges::all_of(runs, &Run::Holds) ? 0 : 1;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  return jvm_exporter::test::Main({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "drill: " << error.what() << '\n';
  return 2;
}
