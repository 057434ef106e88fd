#include "exporter/format/events_json.h"

#include <utility>

#include "exporter/format/json_fields.h"

namespace jvm_exporter {
namespace {

Json JsonOf(const Suspect& suspect) {
  Json json{{"kind", suspect.kind}, {"suspect", suspect.text}};
  if (suspect.place) {
    json["class"] = suspect.place->class_name;
    json["method"] = suspect.place->method;
    if (suspect.place->line > 0) json["line"] = suspect.place->line;
  }
  for (const Suspect::Fact& fact : suspect.facts) {
    std::visit([&](const auto& value) { json[std::string(fact.first)] = value; }, fact.second);
  }
  for (const Frame& frame : suspect.stack) json["stack"].push_back(frame.Text());
  return json;
}

std::string RunJson(const Run& run, const Ending* ending) {
  Json json;
  RunIdentity::Describe(run.identity, SetterOf(json));
  for (const char* name : {"crash_logs", "exits_at_out_of_memory", "vanishes_at_out_of_memory"}) json.erase(name);
  Vitals::Describe(run.vitals, SetterOf(json));
  if (ending != nullptr) Ending::Describe(*ending, SetterOf(json));
  return OneLine(json);
}

void Append(std::string& list, const std::string& entry) {
  list.append(list.ends_with('[') ? "\n" : ",\n").append(entry);
}

}  // namespace

std::string EventJson(const Event& event, const Casebook* casebook, LabelSpan labels) {
  Json json;
  json["sequence"] = event.sequence;
  json["time"] = UnixSeconds(event.time);
  json["type"] = event.type();
  std::visit([&json](const auto& what) { what.Describe(SetterOf(json)); }, event.what);
  if (event.is_incident()) json["count"] = event.count;
  if (event.count > 1) json["last_time"] = UnixSeconds(event.last_time);
  for (const auto& [name, value] : labels) json["labels"][name] = value;
  if (casebook != nullptr && event.is_incident()) {
    for (const Suspect& suspect : casebook->Of(event.sequence)) json["evidence"].push_back(JsonOf(suspect));
  }
  return OneLine(json);
}

EventsJson::EventsJson(WallTime now) : out_(R"({"now":)" + Json(UnixSeconds(now)).dump() + R"(,"events":[)") {}

// One event at a time, because a tree of them all would take ten times the memory of its text.
void EventsJson::Add(LabelSpan labels, std::span<const Event> events, const Casebook* casebook) {
  for (const Event& event : events) Append(out_, EventJson(event, casebook, labels));
}

void EventsJson::Add(std::span<const std::string> entries) {
  for (const std::string& entry : entries) Append(out_, entry);
}

void EventsJson::SetRuns(const Run& run, const Ending* ending, const PastRun* previous) {
  runs_ = ",\n\"jvm\":" + RunJson(run, ending) + ",\n\"previous\":[";
  if (previous != nullptr) {
    for (const std::string& incident : previous->incidents) Append(runs_, incident);
  }
  runs_ += "]";
  if (previous != nullptr) runs_ += ",\n\"previous_jvm\":" + RunJson(previous->run, &previous->ending);
}

std::string EventsJson::Finish() && { return std::move(out_) + "\n]" + runs_ + "}\n"; }

}  // namespace jvm_exporter
