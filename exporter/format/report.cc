#include "exporter/format/report.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include "exporter/format/json_fields.h"
#include "metrics/incidents/event.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kIncidentsOfAKind = 2, kMostFrames = 6;

// In these, `{name}` is the value of that field, and a part in brackets is left out if a field of it is missing.
constexpr std::string_view kWho = "[{app}, ]pid {pid} on {host}[, JVM {java}], started {started}";
constexpr std::string_view kVitals =
    "At {time}:[ heap {heap_used_bytes} of {heap_max_bytes};][ {heap_after_gc_bytes} after the last collection;]"
    "[ Metaspace {metaspace_committed_bytes};][ container {container_used_bytes} of {container_limit_bytes};][ "
    "{threads} threads]";
constexpr std::string_view kFigures =
    "[; about {bytes}][; grown by about {grown_bytes}][; {loaders} loaders with {classes} classes][, such as {example}]"
    "[; {added} of its {threads} threads are new][; {cores} cores][; {doing}][; thread {thread_id} waits for "
    "{owner_id}]";

/// By the kind of a top suspect; or, where there is none, by the type of the incident.
constexpr std::pair<std::string_view, std::string_view> kAdvice[] = {
    {"leak", "Find what keeps the objects from that line. `go tool pprof` shows them all at /debug/pprof/heap."},
    {"class", "JDK 8 cannot tell where they were allocated. Find what holds that class in a heap dump."},
    {"victim", "The victim may only have been the last to ask. See how much it asked for, and what the limit is."},
    {"loader", "Find what keeps old loaders of that class: often a thread, a ThreadLocal or a static cache."},
    {"holder", "That thread kept all the others waiting. Look for a long counted loop, a huge array or a mapped file."},
    {"operation", "For a collection, see the GC log. For a dump or a histogram, find the tool that asked for it."},
    {"outside", "Look for a debugger, a paused container, swapping, or a machine that is short of CPU."},
    {"deadlock", "Take those locks in one order everywhere. Only a restart frees the threads."},
    {"thread_group", "Find where those threads or their pools are made, and are not shut down or bounded."},
    {"native_threads", "Their names in /proc/PID/task/*/comm may tell which library started them."},
    {"hot_threads", "Profile those threads, or give the JVM more CPU."},
    {"jvm", "See jvm_cpu_role_seconds_total. If it is the collector's, the heap is too small or too full."},
    {"buffer_caller", "It need not be who holds the buffers. Look for ones that are never released."},
    {"crossing", "See whether usage stays high after a collection. If so, compare two `jcmd PID GC.class_histogram`."},
    {"stall", "-Xlog:safepoint and -XX:+SafepointTimeout say more of the next stall."},
    {"killed", "Ask whoever runs it, and the kernel's log, who sent SIGKILL."},
    {"crash", "Read the crash log from the top: it names the thread and the frame."},
    {"out_of_memory",
     "Compare the limits with what the application needs; -XX:+HeapDumpOnOutOfMemoryError keeps the heap."}};

std::string Printed(const char* format, double number) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), format, number);
  return text.data();
}

std::string Shown(std::string_view name, const Json& value) {
  if (value.is_string()) {
    // It is for a terminal, and comes from a JVM.
    std::string text = value.get<std::string>();
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return text;
  }
  if (name.ends_with("bytes")) return Printed("%.1f MiB", value.get<double>() / (1 << 20));
  if (name.ends_with("seconds")) return Printed("%.2f s", value.get<double>());
  if (!name.ends_with("time") && name != "started")
    return value.is_number_float() ? Printed("%.2f", value.get<double>()) : OneLine(value);
  const std::time_t seconds = std::chrono::system_clock::to_time_t(TimeOf(value.get<double>()));
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %T UTC", gmtime_r(&seconds, &parts));
  return text.data();
}

std::string Filled(std::string_view wording, const Json& fields) {
  std::string text;
  std::size_t part = 0;
  bool is_whole = true;
  for (std::size_t i = 0; i < wording.size(); ++i) {
    if (wording[i] == '[') {
      part = text.size();
      is_whole = true;
    } else if (wording[i] == ']') {
      if (!is_whole) text.resize(part);
    } else if (wording[i] == '{') {
      const std::string name(wording.substr(i + 1, wording.find('}', i) - i - 1));
      const std::string value = fields.contains(name) ? Shown(name, fields.at(name)) : "";
      is_whole = is_whole && !value.empty();
      text += value;
      i += name.size() + 1;
    } else {
      text += wording[i];
    }
  }
  return text;
}

class Writer {
 public:
  void AddRun(const std::string& title, const Json& run, const Json& events) {
    if (!run.is_null()) {
      out_ += title + ": " + Filled(kWho, run) + "\n" + Filled("[It ended: {reason} ({certainty}). {because}\n]", run);
      out_ += Filled(kVitals, run) + (run.value("stalled_seconds", 0.0) > 0
                                          ? Filled("; stopped for {stalled_seconds}[: {stalled_by}]\n", run)
                                          : "\n");
      topics_.insert(run.value("reason", ""));
    }
    // The latest of each kind, in their order.
    std::vector<const Json*> chosen;
    std::map<std::string, std::size_t> counts;
    std::size_t left_out = 0;
    for (auto event = events.rbegin(); event != events.rend(); ++event) {
      if (event->at("type") == "collection") continue;
      const std::string kind = Filled("{type}{threshold}{resource}{labels}", *event);
      ++counts[kind] <= kIncidentsOfAKind ? chosen.push_back(&*event) : void(++left_out);
    }
    if (chosen.empty()) out_ += "\nNo incidents.\n";
    if (left_out > 0) out_ += "\n" + std::to_string(left_out) + " earlier incidents of the same kinds are left out.\n";
    std::for_each(chosen.rbegin(), chosen.rend(), [&](const Json* incident) { AddIncident(*incident); });
    out_ += "\n";
  }

  std::string Finish() && {
    std::string advice;
    for (const auto& [topic, words] : kAdvice) {
      if (topics_.contains(topic)) advice.append("- ").append(words).append("\n");
    }
    if (advice.empty()) out_.pop_back();
    return advice.empty() ? std::move(out_) : out_ + "What to try next:\n" + advice;
  }

 private:
  void AddIncident(const Json& incident) {
    const std::string type = incident.at("type");
    std::string_view wording = "{type}";
    ForEachIncidentWording(
        [&](std::string_view kind, std::string_view its) { wording = kind == type ? its : wording; });
    out_ += Filled("\n{time}  [{labels} ]", incident) + Filled(wording, incident);
    out_ += Filled("[ ({count} times, until {last_time})]\n", incident);
    const Json evidence = incident.value("evidence", Json::array());
    if (evidence.empty()) out_ += "  Suspect: unknown\n";
    topics_.insert(evidence.empty() ? type : evidence.at(0).at("kind").get<std::string>());
    std::size_t rank = 0;
    for (const Json& suspect : evidence) {
      out_ += "  " + std::to_string(++rank) + Filled(". {suspect}", suspect) + Filled(kFigures, suspect) + "\n";
      // Each stack only once: the top suspect's, and the victim's.
      const Json stack = suspect.value("stack", Json::array());
      if ((rank > 1 && suspect.at("kind") != "victim") || !stacks_.insert(OneLine(stack)).second) continue;
      for (std::size_t i = 0; i < std::min(stack.size(), kMostFrames); ++i)
        out_ += "       at " + Shown("", stack.at(i)) + "\n";
    }
  }

  std::string out_;
  std::set<std::string, std::less<>> topics_, stacks_;
};

}  // namespace

std::string Report(std::string_view events_json) try {
  const Json document = ParseShallow(events_json);
  Writer writer;
  writer.AddRun("JVM", document.value("jvm", Json()), document.at("events"));
  if (document.contains("previous_jvm"))
    writer.AddRun("The run before", document.at("previous_jvm"), document.at("previous"));
  return std::move(writer).Finish();
} catch (const Json::exception&) {
  throw std::runtime_error("this is not what jvm_exporter serves at /events");
}

}  // namespace jvm_exporter
