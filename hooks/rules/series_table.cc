#include "hooks/rules/series_table.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "hooks/rules/names.h"

namespace jvm_exporter {
namespace {

std::string LabelsOf(const RuleSample& sample, bool with_origin, const std::map<std::string, std::string>& more = {}) {
  std::string labels = sample.labels;
  const std::vector<Label> own = ParseLabels(labels);
  const auto add = [&](const std::string& name, const std::string& value) {
    if (std::ranges::count(own, name, &Label::name) == 0) AppendLabel(labels, name, value);
  };
  if (with_origin) add("_objectname", sample.origin);
  for (const auto& [name, value] : more) add(name, value);
  return labels;
}

}  // namespace

void SeriesTable::Leave::operator()(Series* series) const {
  series->has_left = true;
  series->shelf->has_changed = true;
  --series->shelf->table->size_;
}

SeriesTable::Row SeriesTable::Add(RuleSample sample) {
  Shelf& shelf = shelves_[std::string(WithoutReservedSuffixes(sample.name))];
  shelf.table = this;
  shelf.has_changed = true;
  if (std::string help = std::exchange(sample.help, {}); shelf.series.empty()) shelf.help = std::move(help);
  sample.help.shrink_to_fit();
  sample.labels.shrink_to_fit();
  shelf.series.push_back(std::make_unique<Series>(Series{0, std::move(sample), &shelf}));
  ++size_;
  return Row(shelf.series.back().get());
}

SeriesTable::Listing SeriesTable::List(SeriesList list, const std::vector<const Series*>& series,
                                       bool with_origins) const {
  const bool extends = with_origins || !options_.labels.empty();
  Listing listing;
  std::vector<std::string> extended;
  extended.reserve(extends ? series.size() : 0);
  std::unordered_set<std::string_view> seen(series.size());
  for (const Series* one : series) {
    const std::string& labels =
        extends ? extended.emplace_back(LabelsOf(one->sample, with_origins, options_.labels)) : one->sample.labels;
    if (!seen.insert(labels).second) continue;
    list.ends.push_back(static_cast<std::uint32_t>(list.labels.append(labels).size()));
    listing.series.push_back(one);
  }
  list.labels.shrink_to_fit();
  listing.list = std::make_shared<const SeriesList>(std::move(list));
  return listing;
}

void SeriesTable::LayOut(const std::string& stem, Shelf& shelf) const {
  shelf.listings.clear();
  std::erase_if(shelf.series, [](const auto& one) { return one->has_left; });
  if (shelf.series.empty() || options_.taken_names.contains(stem)) return;
  std::vector<const Series*> all;
  Type type = shelf.series[0]->sample.type;
  for (const auto& one : shelf.series) {
    all.push_back(one.get());
    if (one->sample.type != type) type = Type::kUntyped;
  }
  const SeriesList family{type == Type::kCounter ? stem + "_total" : stem, type, shelf.help};
  Listing& listing = shelf.listings.emplace_back(List(family, all, false));
  shelf.has_origins = listing.series.size() != all.size();
  if (shelf.has_origins) listing = List(family, all, true);
  shelf.duplicates = all.size() - listing.series.size();

  std::map<std::string_view, std::vector<const Series*>> renamed;
  for (const Series* one : all) {
    if (options_.legacy_names && one->sample.name != family.name) renamed[one->sample.name].push_back(one);
  }
  for (const auto& [name, series] : renamed) {
    shelf.listings.push_back(List({std::string(name), Type::kUntyped, shelf.help}, series, false));
  }
}

void SeriesTable::Gather(const Listing& listing, Prepared& out) {
  const std::size_t first = out.values.size();
  for (const Series* one : listing.series) out.values.push_back(one->value);
  const auto is_negative = [](double value) { return value < 0; };
  const SeriesList& list = *listing.list;
  if (list.type != Type::kCounter || std::ranges::none_of(std::span(out.values).subspan(first), is_negative)) {
    out.families.push_back(listing.list);
    return;
  }
  out.values.resize(first);
  std::vector<const Series*> rest;
  for (const Series* one : listing.series) {
    if (is_negative(one->value)) {
      failures_.Note(Failure::kNegative, list.name, "a COUNTER below zero is left out: make its rule's type GAUGE");
    } else {
      rest.push_back(one);
      out.values.push_back(one->value);
    }
  }
  if (!rest.empty())
    out.families.push_back(List({list.name, list.type, list.help}, rest, rest[0]->shelf->has_origins).list);
}

std::shared_ptr<const Prepared> SeriesTable::Publish() {
  auto out = std::make_shared<Prepared>();
  out->values.reserve(size_);
  for (auto at = shelves_.begin(); at != shelves_.end();) {
    auto& [stem, shelf] = *at;
    if (shelf.has_changed) LayOut(stem, shelf);
    shelf.has_changed = false;
    for (const Listing& listing : shelf.listings) Gather(listing, *out);
    if (shelf.listings.empty() && !shelf.series.empty()) {
      failures_.Note(Failure::kClash, stem,
                     "the exporter has a family of this name, so a rule's is left out: rename it");
    } else if (shelf.duplicates != 0 && !shelf.series.empty()) {
      failures_.Note(Failure::kClash, stem, "two values give one series, so the second is left out: add a label");
    }
    at = shelf.series.empty() ? shelves_.erase(at) : std::next(at);
  }
  return out;
}

std::string SeriesTable::Describe(const Series& series) {
  const Shelf& shelf = *series.shelf;
  if (shelf.listings.empty()) return "none: the exporter has a family of this name";
  const SeriesList& list = *shelf.listings[0].list;
  if (list.type == Type::kCounter && series.value < 0) return "none: a COUNTER cannot be below zero";
  const std::string labels = LabelsOf(series.sample, shelf.has_origins);
  return std::string(TypeName(list.type)) + " " + list.name + (labels.empty() ? "" : "{" + labels + "}");
}

}  // namespace jvm_exporter
