#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "hooks/patterns/pattern.h"
#include "hooks/patterns/syntax.h"

struct pcre2_real_code_8;

namespace jvm_exporter::patterns {

/// A pattern as PCRE2 runs it, within limits of work and memory. Immutable and thread-safe.
class Matcher {
 public:
  explicit Matcher(const Node& root);

  Pattern::Outcome Match(std::string_view subject, Groups& groups) const;

 private:
  using Code = std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)>;

  /// `quick_` takes only plain subjects, and since little of its work can be counted, it must give up early.
  Code quick_, careful_;
  std::size_t careful_steps_;
};

}  // namespace jvm_exporter::patterns
