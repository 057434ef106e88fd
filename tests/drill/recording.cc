#include "tests/drill/recording.h"

#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

namespace jvm_exporter::test {
namespace {

using nlohmann::json;
using Values = std::vector<std::optional<double>>;

constexpr char kRules[] = SOURCE_DIR "/deploy/prometheus/alerts.yaml";
constexpr int kInterval = 15;
/// A replay begins at the time 0, which as a timestamp means "never".
constexpr int kLeadIn = 4 * kInterval;
/// A replay has none. Like a live run, it evaluates up to one interval after a scrape.
constexpr int kAlertmanagersWait = 10;

bool IsTimestamp(const std::string& series) {
  return std::regex_search(series, std::regex("^\\w+_time(stamp)?_seconds\\{"));
}
bool IsCounter(const std::string& series) {
  return std::regex_search(series, std::regex("^\\w+_(total|sum|count)\\{"));
}

/// The names in the rules' expressions that are not themselves rules.
std::string NamesInRules() {
  std::set<std::string> names = {"up"};
  const std::regex name(R"((?:^|[^:\w])((?:jvm|process)_\w+)(?![:\w]))");
  std::istringstream lines(ReadFile(kRules));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" description: ") != std::string::npos) continue;
    for (std::sregex_iterator match(line.begin(), line.end(), name), end; match != end; ++match)
      names.insert(match->str(1));
  }
  std::string joined;
  for (const std::string& one : names) joined += (joined.empty() ? "" : "|") + one;
  return joined;
}

/// Runs of one value are written as "7x2", for three of them.
std::string Written(const Values& values) {
  std::ostringstream text;
  for (std::size_t i = 0, run = 0; i < values.size(); i += run) {
    for (run = 1; i + run < values.size() && values[i + run] == values[i];) ++run;
    const std::optional<double> value = values[i];
    if (value) {
      text << ' ' << std::fixed << std::setprecision(*value == std::floor(*value) ? 0 : 3) << *value;
      if (run > 1) text << 'x' << run - 1;
    } else {
      text << " stale";
      if (run > 1) text << " _x" << run - 1;
    }
  }
  return text.str().substr(1);
}

Values Parsed(const std::string& text) {
  Values values;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::size_t times = word.find('x');
    const std::size_t more = times == std::string::npos ? 0 : std::stoul(word.substr(times + 1));
    if (word == "stale" || word.starts_with('_')) {
      values.resize(values.size() + std::max<std::size_t>(more, 1));
    } else {
      values.insert(values.end(), more + 1, std::stod(word.substr(0, times)));
    }
  }
  return values;
}

/// Makes `steps` values of each. A counter rises evenly in between, and anything else stands still.
Values Stretched(const std::string& series, const Values& values, int stretch, int steps) {
  const bool is_counter = IsCounter(series);
  const double scale = IsTimestamp(series) ? stretch : 1;
  Values slow;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::optional<double> value = values[i];
    const std::optional<double> next = i + 1 < values.size() ? values[i + 1] : value;
    const double rise = is_counter && value && next > value ? next.value_or(0) - *value : 0;
    for (int step = 0; step < steps; ++step) {
      slow.push_back(value ? std::optional(*value * scale + rise * step / steps) : std::nullopt);
    }
  }
  return slow;
}

}  // namespace

std::string RecordingPath(const std::string& run) { return SOURCE_DIR "/tests/drill/recordings/" + run + ".txt"; }

std::string Record(const Prometheus& prometheus, const std::string& run, const Timeline& timeline) {
  const double zero = std::floor(timeline.start) - kLeadIn;
  const auto since = [&](double time) { return std::lround(time - zero); };
  json head = {{"onset", since(timeline.onset)}, {"end", since(timeline.end)}};
  if (timeline.ran_out) head["ran_out"] = since(*timeline.ran_out);
  std::string text = head.dump() + "\n";

  const json data = json::parse(prometheus.Api(
      "query_range",
      {{"query", "{drill='" + run + "', __name__=~'" + NamesInRules() + "', collector=~'|memory|perfdata'}"},
       {"start", std::to_string(zero)},
       {"end", std::to_string(timeline.end)},
       {"step", std::to_string(kInterval)}}));
  std::map<std::string, std::size_t> instances;
  for (const json& result : data.at("result")) {
    Labels labels = result.at("metric");
    std::string series = labels.extract("__name__").mapped() + "{";
    labels.erase("drill");
    labels["instance"] = std::to_string(instances.try_emplace(labels["instance"], instances.size() + 1).first->second);
    for (const auto& [name, value] : labels)
      series += (series.ends_with('{') ? "" : ",") + name + "=" + json(value).dump();
    series += "}";
    const bool is_timestamp = IsTimestamp(series);
    Values values(since(timeline.end) / kInterval + 1);
    for (const json& point : result.at("values")) {
      const double value = std::stod(point.at(1).get<std::string>());
      values.at(since(point.at(0)) / kInterval) = is_timestamp && value > 0 ? value - zero : value;
    }
    text += series + "\t" + Written(values) + "\n";
  }
  return text;
}

std::string ReplayOf(const std::string& recording, const Expectation& expected, int stretch) {
  std::istringstream lines(recording);
  std::string line;
  std::getline(lines, line);
  const json head = json::parse(line);
  const auto at = [&](const char* moment) { return head.at(moment).get<double>() * stretch; };
  const Timeline timeline{0, at("onset"), head.contains("ran_out") ? std::optional(at("ran_out")) : std::nullopt,
                          at("end")};
  // Hours take too long in steps of 15 s.
  const int interval = stretch == 1 ? kInterval : 4 * kInterval;
  const std::string step = std::to_string(interval) + "s";
  json input = json::array();
  while (std::getline(lines, line)) {
    const std::string series = line.substr(0, line.find('\t'));
    input.push_back({{"series", series},
                     {"values", Written(Stretched(series, Parsed(line.substr(series.size())), stretch,
                                                  kInterval * stretch / interval))}});
  }

  json checks = json::array();
  const auto expect = [&](double time, const std::string& matchers, bool fired) {
    const std::string seconds = std::to_string(std::lround(time)) + "s";
    const std::string ever = "last_over_time(ALERTS{alertstate='firing'" + matchers + "}[" + seconds + "])";
    checks.push_back({{"expr", fired ? "group(" + ever + ")" : ever},
                      {"eval_time", seconds},
                      {"exp_samples", fired ? json::array({{{"labels", "{}"}, {"value", 1}}}) : json::array()}});
  };
  if (expected.severity.empty()) {
    expect(timeline.end, "", false);
  } else {
    const double deadline = timeline.Deadline(expected).value_or(0) - kAlertmanagersWait;
    expect(deadline, ", severity='" + expected.severity + "', alertname=~'" + expected.alerts + "'", true);
  }
  return json{{"rule_files", {kRules}},
              {"evaluation_interval", step},
              {"tests", {{{"interval", step}, {"input_series", input}, {"promql_expr_test", checks}}}}}
      .dump();
}

}  // namespace jvm_exporter::test
