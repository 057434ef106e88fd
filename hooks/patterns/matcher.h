#pragma once

#include <memory>
#include <string_view>

#include "hooks/patterns/pattern.h"
#include "hooks/patterns/pcre_text.h"
#include "hooks/patterns/syntax.h"

struct pcre2_real_code_8;

namespace jvm_exporter::patterns {

/// A pattern as PCRE2 runs it, within limits of work and memory. Immutable and thread-safe.
class Matcher {
 public:
  Matcher(const Syntax& syntax, Subjects subjects);

  Pattern::Outcome Match(std::string_view subject, Groups& groups) const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_;
};

}  // namespace jvm_exporter::patterns
