#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "hooks/rules/failures.h"
#include "hooks/rules/rule_sample.h"
#include "metrics/model/prepared.h"

namespace jvm_exporter {

/// The series that rules have made, by family. A family is laid out again only when its series change. For one thread.
class SeriesTable {
  struct Shelf;

 public:
  static constexpr std::size_t kMostSeries = 500'000;

  struct Options {
    /// Also under the names that jmx_exporter 0.20 gave.
    bool legacy_names = false;
    /// The exporter's own, without reserved suffixes.
    std::set<std::string, std::less<>> taken_names{};
    std::size_t most_series = kMostSeries;
    /// For each series that has no label of that name.
    std::map<std::string, std::string> labels{};

    bool operator==(const Options&) const = default;
  };

  struct Series {
    double value = 0;
    RuleSample sample;
    Shelf* shelf;
    bool has_left = false;
  };

  struct Leave {
    void operator()(Series* series) const;
  };
  /// The series is in the table for as long as this holds it. It must not outlive the table.
  using Row = std::unique_ptr<Series, Leave>;

  /// Both must outlive it.
  SeriesTable(const Options& options, Failures& failures) : options_(options), failures_(failures) {}

  [[nodiscard]] bool is_full() const { return size_ >= options_.most_series; }
  /// The table must not be full.
  Row Add(RuleSample sample);

  std::shared_ptr<const Prepared> Publish();

  /// As a scrape has it since the last Publish, without the value; or why it is not there.
  [[nodiscard]] static std::string Describe(const Series& series);

 private:
  struct Listing {
    std::shared_ptr<const SeriesList> list;
    std::vector<const Series*> series;
  };

  struct Shelf {
    SeriesTable* table = nullptr;
    std::string help;
    std::vector<std::unique_ptr<Series>> series;
    bool has_changed = false;
    /// The family, and then any under legacy names. None if its name is taken.
    std::vector<Listing> listings;
    bool has_origins = false;
    std::size_t duplicates = 0;
  };

  void LayOut(const std::string& stem, Shelf& shelf) const;
  /// Leaves out a series whose labels another has had.
  [[nodiscard]] Listing List(SeriesList list, const std::vector<const Series*>& series, bool with_origins) const;
  void Gather(const Listing& listing, Prepared& out);

  const Options& options_;
  Failures& failures_;
  std::map<std::string, Shelf, std::less<>> shelves_;
  std::size_t size_ = 0;
};

}  // namespace jvm_exporter
