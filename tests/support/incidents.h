#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

nlohmann::json Events(const Jvm& jvm);
std::vector<nlohmann::json> Incidents(const Jvm& jvm, const std::string& type);

/// The evidence of the first incident of that type that has any. Waits for one.
nlohmann::json AwaitEvidence(const Jvm& jvm, const std::string& type);

/// The numbers of the lines of a file of the project that end in `// mark`.
std::vector<int> MarkedLines(const std::string& file, const std::string& mark);

/// The shapes in Leaks.java.
Strings LeakShapes();
/// Whether a suspect's place, or the caller that its text names, is a guilty line of that shape.
bool IsGuilty(const nlohmann::json& suspect, const std::string& shape);

}  // namespace jvm_exporter::test
