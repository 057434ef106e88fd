// What an application loses. All contenders' JVMs are up at once and take short turns, so that whatever slows the
// machine slows them alike. One JVM is also a percent or two faster than the next, so each round has new ones.

#include <algorithm>
#include <chrono>
#include <future>
#include <list>
#include <regex>
#include <stdexcept>

#include "tests/bench/side_by_side/trials.h"
#include "tests/support/servers.h"

namespace jvm_exporter::test {
namespace {

/// Returns each entrant's results. In turn 0, and then every `turns_to_a_scrape`, it is scraped as it works.
std::vector<Figures> TakeTurns(std::list<Entrant>& entrants, int turns, int turns_to_a_scrape,
                               const std::function<Figures(Entrant&)>& work) {
  std::vector<Figures> means(entrants.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t place = 0; place < entrants.size(); ++place) {
      const std::size_t which = (place + turn) % entrants.size();
      Entrant& entrant = *std::next(entrants.begin(), static_cast<std::ptrdiff_t>(which));
      auto scrape = std::async(std::launch::async, [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        entrant.Scrape(turn % turns_to_a_scrape == 0 ? 1 : 0);
      });
      const Figures figures = work(entrant);
      scrape.get();
      means[which].resize(figures.size());
      for (std::size_t i = 0; i < figures.size(); ++i)
        means[which][i] = {figures[i].first, means[which][i].second + figures[i].second / turns};
    }
  }
  return means;
}

Figures Wrk(Entrant& entrant, int seconds) {
  const Finished wrk = RunCommand(WrkOnTomcat(entrant, {"-c8", "-d" + std::to_string(seconds) + "s", "--latency"}));
  std::smatch found;
  if (!std::regex_search(wrk.out, found, std::regex(R"(99%\s+([\d.]+)(us|ms)[\s\S]*Requests/sec:\s+([\d.]+))")) ||
      wrk.out.find("Non-2xx") != std::string::npos || wrk.out.find("Socket errors") != std::string::npos) {
    throw std::runtime_error("wrk says: " + wrk.out + wrk.err);
  }
  return {{"Tomcat under wrk, requests/s", std::stod(found[3])},
          {"Tomcat under wrk, p99, ms", std::stod(found[1]) / (found[2] == "us" ? 1000 : 1)}};
}

}  // namespace

Strings WrkOnTomcat(Entrant& entrant, Strings options) {
  const std::string url = "http://127.0.0.1:" + entrant.jvm().Run("Servers.tomcatPort") + "/shop0/";
  // Without a cookie each request would leave a session behind, and what is measured would be a leak.
  const std::string head = RunCommand({"curl", "-si", "--noproxy", "*", url}).out;
  std::smatch cookie;
  if (!std::regex_search(head, cookie, std::regex(R"(JSESSIONID=\w+)")))
    throw std::runtime_error("Tomcat says: " + head);
  options.insert(options.begin(), {"wrk", "-t1", "-H", "Cookie: " + cookie.str()});
  options.push_back(url);
  return options;
}

std::vector<Figures> Throughput(const std::vector<Contender>& contenders) {
  std::list<Entrant> entrants;
  for (const Contender& contender : contenders) {
    Entrant& entrant = entrants.emplace_back(contender, JvmOptions{.flags = {"-Xms256m", "-XX:+AlwaysPreTouch"}});
    entrant.jvm().Run("Load.allocationRate 200");
  }
  return TakeTurns(entrants, 24, 24, [](Entrant& entrant) -> Figures {
    return {{"Allocating, MiB/s", std::stod(entrant.jvm().Run("Load.allocationRate 40"))},
            {"Starting threads, threads/s", std::stod(entrant.jvm().Run("Load.threadRate 15"))}};
  });
}

std::vector<Figures> TomcatUnderWrk(const std::vector<Contender>& contenders) {
  std::list<Entrant> entrants;
  for (const Contender& contender : contenders) {
    Entrant& entrant = entrants.emplace_back(contender, WithServers(ReadFile(SOURCE_DIR "/rules/tomcat.yaml")));
    StartApplication(entrant.jvm(), "tomcat", 0);
    entrant.Scrape(20);
    Wrk(entrant, 10);
  }
  return TakeTurns(entrants, 6, 6, [](Entrant& entrant) { return Wrk(entrant, 1); });
}

}  // namespace jvm_exporter::test
