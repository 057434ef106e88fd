#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "metrics/jvm/subject.h"

namespace jvm_exporter::test {

using Labels = std::map<std::string, std::string>;

struct Series {
  std::string name;
  Labels labels;
  double value = 0;
};

/// The series of one scrape. Each query takes a sample's name, and labels that a series must have among its own.
class Scrape {
 public:
  /// Parses the Prometheus text format, with no code of the exporter's.
  explicit Scrape(std::string text);

  /// For unit tests: the series as a scrape would show them, but for histogram buckets.
  explicit Scrape(const Snapshot& snapshot);
  explicit Scrape(const Scrapeable& scraped);
  explicit Scrape(const Subject& subject);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Series>& all() const { return series_; }

  [[nodiscard]] std::vector<Series> Select(const std::string& name, const Labels& labels = {}) const;
  [[nodiscard]] bool Has(const std::string& name, const Labels& labels = {}) const;
  /// Throws unless exactly one series matches.
  [[nodiscard]] double Value(const std::string& name, const Labels& labels = {}) const;
  /// 0 if none matches.
  [[nodiscard]] double Sum(const std::string& name, const Labels& labels = {}) const;
  /// The values that one label takes.
  [[nodiscard]] std::set<std::string> ValuesOf(const std::string& name, const std::string& label) const;

 private:
  void Add(LabelSpan jvm, const Snapshot& snapshot);

  std::string text_;
  std::vector<Series> series_;
};

}  // namespace jvm_exporter::test
