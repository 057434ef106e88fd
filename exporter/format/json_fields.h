#pragma once

// Between JSON and the fields that an event or a run describes. There is one overload for each type of field.

#define JSON_NO_IO
#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "metrics/incidents/event_text.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

using Json = nlohmann::ordered_json;

inline double UnixSeconds(WallTime time) {
  return Seconds(std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()));
}

/// One that a clock cannot hold becomes the nearest that it can.
inline WallTime TimeOf(double unix_seconds) {
  const std::chrono::duration<double> since(std::clamp(unix_seconds, 0.0, 4e9));
  return WallTime(std::chrono::round<std::chrono::milliseconds>(since));
}

template <typename T>
void Set(Json& out, const char* name, const T& value) {
  out[name] = value;
}
inline void Set(Json& out, const char* name, std::chrono::nanoseconds duration) { out[name] = Seconds(duration); }
inline void Set(Json& out, const char* name, WallTime time) { out[name] = UnixSeconds(time); }

template <std::size_t kCapacity>
void Set(Json& out, const char* name, const EventText<kCapacity>& text) {
  out[name] = text.view();
}

template <typename T>
void Set(Json& out, const char* name, const std::optional<T>& value) {
  if (value) Set(out, name, *value);
}

/// For a `Describe`.
inline auto SetterOf(Json& out) {
  return [&out](const char* name, const auto& value) { Set(out, name, value); };
}

// Each throws Json::exception if the field is missing or of another type.
template <typename T>
void Get(const Json& in, const char* name, T& value) {
  in.at(name).get_to(value);
}
inline void Get(const Json& in, const char* name, WallTime& time) { time = TimeOf(in.at(name).get<double>()); }

template <typename T>
void Get(const Json& in, const char* name, std::optional<T>& value) {
  if (in.contains(name)) Get(in, name, value.emplace());
}

inline std::string OneLine(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// A discarded value if it is not JSON. What is nested deeper than anything of ours is left out, because copying and
/// writing recurse.
inline Json ParseShallow(std::string_view text) {
  constexpr int kDeepest = 10;
  return Json::parse(
      text, [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) { return depth < kDeepest; }, false);
}

}  // namespace jvm_exporter
