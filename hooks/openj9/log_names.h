#pragma once

#include <map>
#include <set>
#include <string>

namespace jvm_exporter {

/// The paths of each JVM's log files, by the name of the set.
using LogSets = std::map<std::string, std::set<std::string>>;

/// The name that a file shares with the others of its rotation: its path without the number, so gc.log for gc.log.001
/// and for gc.002.log. A number that may be a process id stays.
std::string RotatedSetName(const std::string& path);

/// Adds the files that match a glob, and returns whether there are any. In the glob, `%seq` stands for the rotation's
/// number, as in the JVM's option; it then stays in the name of the set.
bool FindLogs(const std::string& pattern, LogSets& sets);

}  // namespace jvm_exporter
