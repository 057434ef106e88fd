#pragma once

// The stored format of a run, which docs/last-words.md describes: a head of fixed size, and then an incident a line.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "metrics/incidents/casebook.h"
#include "metrics/incidents/run.h"

namespace jvm_exporter {

/// One page, so that a process which is killed has written all of it or none.
inline constexpr std::size_t kStateHeadSize = 4096;
inline constexpr std::size_t kLargestStateFile = std::size_t{512} << 10;

std::string StateHead(Run run);
/// What does not fit is left out: the oldest, of the types that have most.
std::string StateBody(std::span<const Event> incidents, const Casebook& casebook);

/// Nothing if there is no such file. It skips an incident that is torn, and throws std::runtime_error, with the reason,
/// if the head is. The ending is not judged.
std::optional<PastRun> ReadStateFile(const std::filesystem::path& path);

}  // namespace jvm_exporter
