#pragma once

#include <string>
#include <string_view>

namespace jvm_exporter {

/// Replaces each `${NAME}` and `${NAME:-default}` from the environment, once, and `$${` with `${`. As in a shell, the
/// default also stands for an empty value. Throws std::invalid_argument, which names a variable but no value.
std::string ExpandVariables(std::string_view text);

/// Text that expands to `text`.
std::string EscapeVariables(std::string text);

}  // namespace jvm_exporter
