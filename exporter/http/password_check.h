#pragma once

#include <string>
#include <string_view>

#include "exporter/config/password.h"

namespace jvm_exporter {

/// Takes a time that depends only on the length of `given`.
bool SameSecret(std::string_view given, std::string_view secret);

/// Throws unless such a password can be checked on this machine.
void PrepareToCheck(const Password& password);

/// Whether IsRight is slow on purpose.
bool IsCostly(const Password& password);

bool IsRight(const std::string& given, const Password& password);

}  // namespace jvm_exporter
