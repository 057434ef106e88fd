#pragma once

#include <string>

namespace jvm_exporter {

/// The body of /events at the exporter that `url` names, as in "http://user:password@host:9404/metrics" or "host:9404".
/// Throws with one line for the user, which never has the password.
std::string FetchEvents(const std::string& url);

/// The same for /debug/rules.
std::string FetchExplanation(const std::string& url, const std::string& filter);

}  // namespace jvm_exporter
