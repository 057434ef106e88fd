#pragma once

#include <string>
#include <string_view>

namespace jvm_exporter {

/// Returns `bytes` as UTF-8 that Prometheus accepts: NUL and invalid sequences become U+FFFD.
/// Two inputs can give one output, so group by the result when it becomes a label.
std::string ValidText(std::string_view bytes);

/// The same for Java's chars, among which there may be half of a surrogate pair.
std::string ValidText(std::u16string_view chars);

/// Whether it is valid as it is, being ASCII with no NUL.
bool IsAscii(std::string_view bytes);

}  // namespace jvm_exporter
