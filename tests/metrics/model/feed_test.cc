#include "metrics/model/feed.h"

#include <gtest/gtest.h>

#include "hooks/source/function_source.h"
#include "metrics/catalog/gc.h"
#include "metrics/catalog/runtime.h"
#include "tests/support/scrape.h"

namespace jvm_exporter {
namespace {

using test::Scrape;

struct Counting final : Source {
  void Read(Snapshot& out) override {
    out.Add(family::kSafepoints, {}, ++readings);
    if (broken) throw std::runtime_error("it broke");
  }

  void Withdraw() noexcept override { withdrawn = true; }

  bool withdrawn = false;
  int readings = 0;
  bool broken = false;
};

TEST(Feed, ShowsAFailureInPlaceOfItsValuesAndThenRecovers) {
  Feed feed("source");
  EXPECT_TRUE(Scrape(feed).all().empty());
  Counting source;
  feed.Refresh(source);
  EXPECT_FALSE(source.withdrawn);
  source.broken = true;
  EXPECT_FALSE(feed.Refresh(source));
  EXPECT_TRUE(source.withdrawn);

  const Scrape failed(feed);
  EXPECT_FALSE(failed.Has("jvm_safepoints_total"));
  EXPECT_EQ(failed.Value("jvm_exporter_collector_success", {{"collector", "source"}}), 0);
  EXPECT_TRUE(failed.Has("jvm_exporter_collector_failure_info", {{"reason", "it broke"}}));
  EXPECT_GT(failed.Value("jvm_exporter_collector_age_seconds"), 0);

  source.broken = false;
  feed.Refresh(source);
  EXPECT_EQ(Scrape(feed).Value("jvm_safepoints_total"), 3);
  EXPECT_FALSE(Scrape(feed).Has("jvm_exporter_collector_failure_info"));
}

TEST(Feed, SharesAReadingWithScrapesThatOutliveIt) {
  Feed feed("source");
  Counting source;
  feed.Refresh(source);
  const Snapshot first = ValuesOf(feed);
  feed.Refresh(source);
  EXPECT_EQ(first.Total(family::kSafepoints), 1);
  EXPECT_EQ(ValuesOf(feed).Total(family::kSafepoints), 2);
}

TEST(Feed, GivesEachScrapeTheSameReadingAndNoCopy) {
  Feed feed("source");
  FunctionSource source([](Snapshot& out) { out.NewSeries(family::kGcCollection, {"gc"}); });
  feed.Refresh(source);
  const auto address = [](const Snapshot& scrape) {
    const prometheus::ClientMetric* found = nullptr;
    scrape.ForEach([&](const Family& family, SeriesSpan series) {
      if (&family == &family::kGcCollection) found = series.data();
    });
    return found;
  };
  const Snapshot first = ValuesOf(feed);
  ASSERT_NE(address(first), nullptr);
  EXPECT_EQ(address(first), address(ValuesOf(feed)));
}

TEST(Feed, ReadsAScrapeTimeSourceForEachScrape) {
  Feed feed("source");
  feed.ReadAtScrape(std::make_unique<Counting>());
  EXPECT_EQ(Scrape(feed).Value("jvm_safepoints_total"), 1);
  EXPECT_EQ(Scrape(feed).Value("jvm_safepoints_total"), 2);
  EXPECT_EQ(Scrape(feed).Value("jvm_exporter_collector_age_seconds"), 0);
}

}  // namespace
}  // namespace jvm_exporter
