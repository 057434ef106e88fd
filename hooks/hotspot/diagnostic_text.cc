#include "hooks/hotspot/diagnostic_text.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "hooks/process/fields.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {
namespace {

using Tally = std::map<std::string_view, double>;

constexpr std::string_view kOther = "other";

std::string_view Before(std::string_view text, std::string_view end) { return text.substr(0, text.find(end)); }

void RequireRecognised(bool recognised, std::string_view command) {
  if (!recognised) throw std::runtime_error("the output of " + std::string(command) + " is in an unknown format");
}

void AddAll(const Family& family, const Tally& tally, Snapshot& out) {
  for (const auto& [name, value] : tally) out.Add(family, {name}, value);
}

void AddLargest(const Family& family, const Tally& tally, std::size_t top, Snapshot& out) {
  std::vector<std::pair<std::string_view, double>> ranked(tally.begin(), tally.end());
  std::ranges::sort(ranked, {}, [](const auto& entry) { return std::pair(-entry.second, entry.first); });
  Tally shown = {{kOther, 0}};
  for (const auto& [name, value] : ranked) shown[shown.size() <= top ? name : kOther] += value;
  AddAll(family, shown, out);
}

}  // namespace

void AddCodeCache(std::string_view text, Snapshot& out) {
  constexpr std::pair<std::string_view, const Family&> kSizes[] = {
      {" size=", family::kCodeCacheReserved}, {" used=", family::kCodeCacheUsed}, {" free=", family::kCodeCacheFree}};
  constexpr std::pair<std::string_view, const Family&> kCounts[] = {{" total_blobs=", family::kCodeCacheBlobs},
                                                                    {" nmethods=", family::kCodeCacheMethods},
                                                                    {" adapters=", family::kCodeCacheAdapters},
                                                                    {" full_count=", family::kCodeCacheFull},
                                                                    {" stopped_count=", family::kCompilationStops}};

  bool has_heaps = false;
  for (const std::string_view line : Lines(text)) {
    // After the heaps of a segmented cache, "CodeCache" is their sum.
    const std::string_view name = Before(line, ": size=");
    if (name == line || (name == "CodeCache" && has_heaps)) continue;
    has_heaps = true;
    for (const auto& [key, family] : kSizes) {
      if (const auto kib = CountAfter(line, key)) out.Add(family, {name}, static_cast<double>(*kib) * 1024);
    }
  }
  RequireRecognised(has_heaps, "Compiler.codecache");
  for (const auto& [key, family] : kCounts) {
    if (const auto count = CountAfter(text, key)) out.Add(family, {}, *count);
  }
  // Its first letter is a capital from JDK 21. Compilers that were never on are not stopped.
  if (text.find("ompilation: enabled") != std::string_view::npos) {
    out.Add(family::kCompilationEnabled, {}, 1);
  } else if (text.find("ompilation: disabled") != std::string_view::npos && CountAfter(text, " full_count=") > 0) {
    out.Add(family::kCompilationEnabled, {}, 0);
  }
}

void AddNativeMemory(std::string_view text, Snapshot& out) {
  Tally reserved, committed;
  for (const std::string_view line : Lines(text)) {
    // "Total: reserved=9, committed=7", then "-   Java Heap (reserved=5, committed=3)" with details below it.
    const bool is_total = line.starts_with("Total:");
    if (!is_total && !line.starts_with('-')) continue;
    const auto reserved_now = CountAfter(line, "reserved="), committed_now = CountAfter(line, "committed=");
    if (!reserved_now || !committed_now) continue;
    const std::string_view pool = is_total ? "Total" : Trim(Before(line.substr(1), "(reserved="));
    const double unit = line.find("KB,") != std::string_view::npos ? 1024 : 1;
    reserved[pool] += static_cast<double>(*reserved_now) * unit;
    committed[pool] += static_cast<double>(*committed_now) * unit;
  }
  if (text.starts_with("Native memory tracking")) throw std::runtime_error(std::string(Before(text, "\n")));
  RequireRecognised(reserved.contains("Total"), "VM.native_memory");
  AddAll(family::kNativeReserved, reserved, out);
  AddAll(family::kNativeCommitted, committed, out);
}

void AddClassLoaders(std::string_view text, std::size_t top, Snapshot& out) {
  Tally loaders, classes, metaspace;
  std::string_view type;
  for (const std::string_view line : Lines(text)) {
    // Three addresses, classes, chunk bytes, block bytes, type; then perhaps the three numbers and "+ hidden classes".
    const std::vector<std::string_view> words = Split(line);
    const bool is_loader = words.size() >= 7 && line.starts_with("0x");
    if (!is_loader && (type.empty() || words.size() < 4 || words[3] != "+")) continue;
    const std::size_t first = is_loader ? 3 : 0;
    const auto count = LeadingCount(words[first]), bytes = LeadingCount(words[first + 1]);
    RequireRecognised(count && bytes, "VM.classloader_stats");
    if (is_loader) {
      type = words[6] == "<boot" ? "boot" : Before(line.substr(words[6].data() - line.data()), "/");
      ++loaders[type];
    }
    classes[type] += static_cast<double>(*count);
    metaspace[type] += static_cast<double>(*bytes);
  }
  RequireRecognised(!loaders.empty(), "VM.classloader_stats");
  AddLargest(family::kClassLoaders, loaders, top, out);
  AddLargest(family::kClassLoaderClasses, classes, top, out);
  AddLargest(family::kClassLoaderMetaspace, metaspace, top, out);
}

void AddClassHistogram(std::string_view text, std::size_t top, Snapshot& out) {
  Tally instances, sizes;
  for (const std::string_view line : Lines(text)) {
    // "   4:   8502   204048  java.lang.String (java.base@25)"
    const std::vector<std::string_view> words = Split(line);
    if (words.size() < 4 || !words[0].ends_with(':')) continue;
    const auto count = LeadingCount(words[1]), bytes = LeadingCount(words[2]);
    if (!count || !bytes) continue;
    // A hidden class, such as a lambda's, has its address after a slash. Loaders may each have a class of one name.
    const std::string_view name = Before(Before(line.substr(words[3].data() - line.data()), " ("), "/");
    instances[name] += static_cast<double>(*count);
    sizes[name] += static_cast<double>(*bytes);
  }
  RequireRecognised(!instances.empty(), "GC.class_histogram");
  AddLargest(family::kClassInstances, instances, top, out);
  AddLargest(family::kClassInstanceBytes, sizes, top, out);
}

}  // namespace jvm_exporter
