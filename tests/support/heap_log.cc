#include "tests/support/heap_log.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <sstream>

namespace jvm_exporter::test {
namespace {

using Kind = LoggedPause::Kind;

constexpr double kKiB = 1024;

/// As in "93694K", "103.5M" or "0.0B", which are rounded down or to the nearest tenth.
Range SizeOf(const std::string& text) {
  const double unit = std::pow(kKiB, std::string_view("BKMG").find(text.back()));
  const double size = std::stod(text) * unit;
  return text.find('.') == std::string::npos ? Range{size, size + unit} : Range{size, size}.Widened(unit / 20);
}

/// Reads line by line. A log prints the heap before and after each collection, and sums up each pause in one line.
class Parser {
 public:
  /// Otherwise it prints the heap around each cycle, which is of no use here.
  explicit Parser(bool collects_in_pauses) : collects_in_pauses_(collects_in_pauses) {}

  void Read(const std::string& line) {
    line_ = line;
    if (Has("Total time for which") || Has("] Safepoint \"")) ++safepoint_;
    if (collects_in_pauses_ && (Has("Heap before GC") || Has("Heap Before GC"))) OpenBlock();
    if (collects_in_pauses_ && (Has("Heap after GC") || Has("Heap After GC"))) CloseBlock();
    if (Has("garbage-first heap") || Has("region size")) {
      ReadG1Heap();
    } else if (Has(", used ") && side_ != nullptr) {
      ReadGeneration();
    }
    if (Match("Old regions", R"((\d+)->(\d+))")) last().old_regions_gained = Number(2) - Number(1);
    if (Has(") Pause ") || Has(": Pause ") || Has("[GC (") || Has("[GC pause") || Has("[Full GC") ||
        Has("[GC remark") || Has("[GC cleanup")) {
      ReadSummary();
    }
    if (Match("[Eden: ", R"(Heap: ([\d.]+\w)\()")) last().before.heap = SizeOf(match_[1]);
    ReadCycle();
  }

  HeapLog Take() { return std::move(log_); }

 private:
  [[nodiscard]] bool Has(const char* text) const { return line_.find(text) != std::string::npos; }
  bool Match(const char* sign, const char* pattern) {
    if (!Has(sign)) return false;
    return std::regex_search(line_, match_, patterns_.try_emplace(pattern, pattern).first->second);
  }
  [[nodiscard]] int Number(int group) const { return std::stoi(match_[group]); }
  LoggedCollection& last() { return log_.collections.back(); }

  void OpenBlock() {
    log_.collections.push_back({.kind = Kind::kYoung, .safepoint = safepoint_});
    side_ = &LoggedCollection::before;
    has_block_ = true;
    if (Match("(full ", R"(\(full (\d+))")) full_before_ = Number(1);
  }

  void CloseBlock() {
    side_ = &LoggedCollection::after;
    if (Match("(full ", R"(\(full (\d+))") && Number(1) > full_before_) last().kind = Kind::kFull;
  }

  void ReadGeneration() {
    if (!Match(" total ", R"(total \d+K, used (\d+K))")) return;
    LoggedUsage& usage = last().*side_;
    const Range used = SizeOf(match_[1]);
    if (usage.heap) {
      usage.old = used;
      side_ = nullptr;
    }
    usage.heap = usage.heap.value_or(Range{}) + used;
  }

  void ReadG1Heap() {
    if (side_ == nullptr) return;
    LoggedUsage& usage = last().*side_;
    if (Match("garbage-first", R"(used (\d+K))")) usage.heap = SizeOf(match_[1]);
    if (!Match("region size", R"(size (\d+\w), (\d+) (?:young|eden))") || !usage.heap) return;
    log_.region_size = SizeOf(match_[1]).low;
    // The last survivor region is not full. Nor are up to two of eden's, which this usage leaves out before a pause.
    const double young = Number(2) * log_.region_size;
    const double lacking = std::min(young, (side_ == &LoggedCollection::before ? 3 : 1) * log_.region_size);
    usage.old = *usage.heap - Range{young - lacking, young};
    side_ = nullptr;
  }

  void ReadSummary() {
    const bool collects = Has("Pause Young") || Has("Pause Full") || Has("[Full GC") || Has("[GC pause") ||
                          (Has("[GC (") && !Has("(CMS "));
    if (!has_block_ || last().safepoint != safepoint_ || !collects) {
      log_.collections.push_back({.safepoint = safepoint_});
      has_block_ = false;
    }
    last().text += line_ + "\n";
    if (!collects) last().kind = Kind::kPhase;
    if (Has("Pause Full") || Has("[Full GC")) last().kind = Kind::kFull;
    if (log_.region_size == 0 || !Match("->", R"((\d+\w)->(\d+\w)\()")) return;
    last().before.heap = SizeOf(match_[1]);
    if (!collects) last().after.heap = SizeOf(match_[2]);
  }

  void ReadCycle() {
    if (Match(" Reclaimed: ", R"((\d+M) \(\d+%\) +- +- *$)")) reclaimed_ = SizeOf(match_[1]).low;
    if (Match(") Garbage Collection (", R"((\d+M)\(\d+%\)->(\d+M))")) {
      log_.cycles.push_back({SizeOf(match_[1]).low - reclaimed_, SizeOf(match_[2]).low});
    }
  }

  bool collects_in_pauses_;
  HeapLog log_;
  std::string line_;
  std::smatch match_;
  std::map<const char*, std::regex> patterns_;
  int safepoint_ = 0;
  int full_before_ = 0;
  double reclaimed_ = 0;
  bool has_block_ = false;
  LoggedUsage LoggedCollection::* side_ = nullptr;
};

}  // namespace

std::vector<std::string> HeapLogFlags(const Runtime& runtime, const std::string& path) {
  if (runtime.jdk.version > 8) return {"-Xlog:gc,gc+heap=debug,gc+phases,safepoint:file=" + path + ":tags:filecount=0"};
  return {"-Xloggc:" + path, "-XX:+PrintGCDetails", "-XX:+PrintHeapAtGC", "-XX:+PrintGCApplicationStoppedTime"};
}

HeapLog ParseHeapLog(Gc gc, const std::string& log) {
  Parser parser(gc <= Gc::kCms || gc == Gc::kDefault);
  // A line that is still being written is left out.
  std::istringstream lines(log.substr(0, log.rfind('\n') + 1));
  for (std::string line; std::getline(lines, line);) parser.Read(line);
  return parser.Take();
}

}  // namespace jvm_exporter::test
