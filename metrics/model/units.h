#pragma once

#include <chrono>
#include <cstdint>

namespace jvm_exporter {

using Bytes = std::int64_t;
using WallTime = std::chrono::system_clock::time_point;

constexpr double Seconds(std::chrono::duration<double> duration) { return duration.count(); }

}  // namespace jvm_exporter
