#include "tests/support/scrape.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace jvm_exporter::test {
namespace {

Series ParseLine(const std::string& line) {
  std::size_t at = line.find_first_of("{ ");
  Series series{.name = line.substr(0, at)};
  while (line.at(at) == '{' || line.at(at) == ',') {
    const std::size_t equals = line.find('=', at);
    std::string& value = series.labels[line.substr(at + 1, equals - at - 1)];
    for (at = equals + 2; line.at(at) != '"'; ++at) {
      const bool escaped = line[at] == '\\';
      if (escaped) ++at;
      value += escaped && line.at(at) == 'n' ? '\n' : line.at(at);
    }
    ++at;
  }
  series.value = std::stod(line.substr(line.find(' ', at)));
  return series;
}

}  // namespace

Scrape::Scrape(std::string text) : text_(std::move(text)) {
  std::istringstream lines(text_);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && line[0] != '#') series_.push_back(ParseLine(line));
  }
}

Scrape::Scrape(const Scrapeable& scraped) : Scrape(jvm_exporter::ValuesOf(scraped)) {}

Scrape::Scrape(const Snapshot& snapshot) { Add({}, snapshot); }

Scrape::Scrape(const Subject& subject) {
  subject.VisitValues([this](LabelSpan labels, const Snapshot& values) { Add(labels, values); });
}

void Scrape::Add(LabelSpan jvm, const Snapshot& snapshot) {
  snapshot.ForEach([&](const Family& family, SeriesSpan all) {
    const std::string name(family.name);
    for (const prometheus::ClientMetric& one : all) {
      Labels labels;
      for (const LabelSpan some : {jvm, LabelSpan(one.label)}) {
        for (const Label& label : some) labels[label.name] = label.value;
      }
      const bool is_summary = family.type == Type::kSummary;
      if (is_summary || family.type == Type::kHistogram) {
        const auto count = is_summary ? one.summary.sample_count : one.histogram.sample_count;
        series_.push_back({name + "_count", labels, static_cast<double>(count)});
        series_.push_back({name + "_sum", labels, is_summary ? one.summary.sample_sum : one.histogram.sample_sum});
      } else {
        series_.push_back({name, labels, family.type == Type::kCounter ? one.counter.value : one.gauge.value});
      }
    }
  });
}

std::vector<Series> Scrape::Select(const std::string& name, const Labels& labels) const {
  std::vector<Series> selected;
  for (const Series& series : series_) {
    if (series.name == name && std::ranges::includes(series.labels, labels)) selected.push_back(series);
  }
  return selected;
}

bool Scrape::Has(const std::string& name, const Labels& labels) const { return !Select(name, labels).empty(); }

double Scrape::Value(const std::string& name, const Labels& labels) const {
  const std::vector<Series> selected = Select(name, labels);
  if (selected.size() == 1) return selected[0].value;
  std::string query = name;
  for (const auto& [label, value] : labels) query.append(" ").append(label).append("=").append(value);
  throw std::runtime_error(std::to_string(selected.size()) + " series match " + query);
}

double Scrape::Sum(const std::string& name, const Labels& labels) const {
  double sum = 0;
  for (const Series& series : Select(name, labels)) sum += series.value;
  return sum;
}

std::set<std::string> Scrape::ValuesOf(const std::string& name, const std::string& label) const {
  std::set<std::string> values;
  for (const Series& series : Select(name)) values.insert(series.labels.at(label));
  return values;
}

}  // namespace jvm_exporter::test
