#pragma once

// Which frame of a stack a person should look at first.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "metrics/incidents/suspect.h"

namespace jvm_exporter {

bool IsOfTheJdk(std::string_view class_name);

struct Blame {
  /// The innermost frame outside the JDK, or else the innermost. Null for an empty stack.
  const Frame* place = nullptr;
  /// The next frame of another class that is neither the JDK's nor a well-known library's. Null if there is none.
  const Frame* caller = nullptr;

  /// As in " at Json.parse:12, called from Shop.order:7"; empty if there is no place.
  [[nodiscard]] std::string Text() const;
};

/// Each points into its argument.
Blame BlameIn(std::span<const Frame* const> stack);
Blame BlameIn(const Stack& stack);

/// Its text is `lead` and then the place of the blame.
Suspect SuspectAt(std::string_view kind, const std::string& lead, Stack stack);

/// As in "http" for "http-nio-8080-exec-1". The rest of a thread's name may be a customer's. "other" if there is none.
std::string LeadingWord(std::string_view thread_name);

/// As in "byte[]" for "[B". It takes a signature, or a name as HotSpot keeps it, and drops a hidden class's address.
std::string JavaName(std::string_view signature);

}  // namespace jvm_exporter
