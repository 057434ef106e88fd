#pragma once

#include <map>
#include <span>
#include <string>

#include "hooks/evidence/stacks.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {

/// One sampled object.
struct Sample {
  jweak object = nullptr;
  std::string object_class;
  SharedStack stack;
  Bytes size = 0;
  /// How many it stands for.
  double objects = 1;
  /// In seconds of sampling.
  double born = 0;
  GcEpoch epoch = 0;
  /// Blame::Text of its stack.
  std::string site{};
  bool has_outlived_a_collection = false;

  [[nodiscard]] double bytes() const { return static_cast<double>(size) * objects; }
};

/// What is known beside the survivors.
struct LeakHistory {
  /// The time that the survivors are from.
  double from = 0, until = 0;
  bool ran_out = false;
  /// Whether the old pool has been collected since its end. If not, dead objects that were promoted are among them, and
  /// a site is passed over if much of it has died after outliving a collection: that is a cache.
  bool is_confirmed = true;
  std::map<std::string, double> evicted{};
  /// When each site was first sampled. One that is missing counts from the start.
  std::map<std::string, double> first_seen{};
  Bytes heap_max = 0;
  /// The most by which live data can have grown meanwhile.
  Bytes growth = 0;
};

/// Garbage leaves no survivors, and a bounded cache only young ones. So a site is ranked by what is left of the first
/// quarter of the time in which it was seen to allocate. `top_site`, if given, gets that of the first suspect.
Suspects RankLeaks(std::span<const Sample> survivors, const LeakHistory& history, std::string* top_site = nullptr);

/// Of the largest 1,000 stacks.
HeapProfile ProfileOf(std::span<const Sample> survivors);

}  // namespace jvm_exporter
