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

// One for each type that a field of an event may have.
void Set(Json& out, const char* name, std::int64_t number) { out[name] = number; }
void Set(Json& out, const char* name, std::chrono::nanoseconds duration) { out[name] = Seconds(duration); }

template <std::size_t kCapacity>
void Set(Json& out, const char* name, const EventText<kCapacity>& text) {
  out[name] = text.view();
}

template <typename T>
void Set(Json& out, const char* name, const std::optional<T>& value) {
  if (value) Set(out, name, *value);
}

template <typename Kind>
void Describe(const Kind& what, Json& out) {
  what.Describe([&out](const char* name, const auto& value) { Set(out, name, value); });
}

}  // namespace

EventsJson::EventsJson(WallTime now) : out_(R"({"now":)" + Json(UnixSeconds(now)).dump() + R"(,"events":[)") {}

// One event at a time, because a tree of them all would take ten times the memory of its text.
void EventsJson::Add(LabelSpan labels, std::span<const Event> events) {
  for (const Event& event : events) {
    Json json;
    json["sequence"] = event.sequence;
    json["time"] = UnixSeconds(event.time);
    json["type"] = event.type();
    std::visit([&json](const auto& what) { Describe(what, json); }, event.what);
    if (event.is_incident()) json["count"] = event.count;
    if (event.count > 1) json["last_time"] = UnixSeconds(event.last_time);
    for (const auto& [name, value] : labels) json["labels"][name] = value;
    out_ += out_.ends_with('[') ? "\n" : ",\n";
    out_ += json.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
}

std::string EventsJson::Finish() && { return std::move(out_) + "\n]}\n"; }

}  // namespace jvm_exporter
