#pragma once

#include <string>
#include <string_view>

namespace jvm_exporter {

/// A short plain text for a ticket, from a document of /events. Throws std::runtime_error if it is not one.
std::string Report(std::string_view events_json);

}  // namespace jvm_exporter
