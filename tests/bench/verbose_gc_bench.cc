// The reader should take 50 MB/s or more.

#include <benchmark/benchmark.h>

#include <string>
#include <string_view>

#include "hooks/openj9/verbose_gc_reader.h"
#include "tests/support/verbose_gc_text.h"

namespace jvm_exporter {
namespace {

/// The argument is the size of a piece: about that of one of the JVM's records, or that of the follower's reads.
void ReadVerboseGc(benchmark::State& state) {
  std::string log;
  for (int i = 0; i < 30; ++i) log += test::RecordedLog("omr-gencon-compact.xml");
  const auto piece = static_cast<std::size_t>(state.range(0));
  JvmMetrics metrics(DefaultThresholds());
  VerboseGcReader reader(metrics);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t at = 0; at < log.size(); at += piece) reader.Read(std::string_view(log).substr(at, piece));
  }
  if (metrics.heap().epoch() == 0) state.SkipWithError("no pause was read");
  state.SetBytesProcessed(state.iterations() * std::ssize(log));
}
BENCHMARK(ReadVerboseGc)->Arg(256)->Arg(64 << 10)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace jvm_exporter

BENCHMARK_MAIN();
