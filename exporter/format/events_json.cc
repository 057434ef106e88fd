#include "exporter/format/events_json.h"

#define JSON_NO_IO
#include <nlohmann/json.hpp>
#include <utility>

namespace jvm_exporter {
namespace {

using Json = nlohmann::ordered_json;

double UnixSeconds(WallTime time) {
  return Seconds(std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()));
}

void Describe(const CrossingEvent& crossing, Json& out) {
  out["type"] = "crossing";
  out["threshold"] = crossing.threshold;
  out["pool"] = crossing.pool;
  out["kind"] = KindName(crossing.kind);
  out["used_bytes"] = crossing.used;
  out["limit_bytes"] = crossing.limit;
}

void Describe(const CollectionEvent& collection, Json& out) {
  out["type"] = "collection";
  out["gc"] = collection.gc;
  if (collection.cause) out["cause"] = collection.cause->name();
  if (collection.pause) out["pause_seconds"] = Seconds(*collection.pause);
  if (collection.heap_before) out["heap_before_bytes"] = *collection.heap_before;
  if (collection.heap_after) out["heap_after_bytes"] = *collection.heap_after;
}

}  // namespace

EventsJson::EventsJson(WallTime now) : out_(R"({"now":)" + Json(UnixSeconds(now)).dump() + R"(,"events":[)") {}

// One event at a time, because a tree of them all would take ten times the memory of its text.
void EventsJson::Add(std::span<const prometheus::ClientMetric::Label> labels, std::span<const Event> events) {
  for (const Event& event : events) {
    Json json;
    json["sequence"] = event.sequence;
    json["time"] = UnixSeconds(event.time);
    std::visit([&json](const auto& what) { Describe(what, json); }, event.what);
    for (const auto& [name, value] : labels) json["labels"][name] = value;
    out_ += out_.ends_with('[') ? "\n" : ",\n";
    out_ += json.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
}

std::string EventsJson::Finish() && { return std::move(out_) + "\n]}\n"; }

}  // namespace jvm_exporter
