#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

#include "hooks/patterns/triage.h"
#include "metrics/model/text.h"
#include "tests/hooks/patterns/claims.h"

/// The lines of an input are a pattern and a head. The rest is a tail.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  std::istringstream input(std::string(reinterpret_cast<const char*>(data), size));
  std::string text, head, rest;
  std::getline(std::getline(std::getline(input, text), head), rest, '\0');
  std::optional<Pattern> pattern;
  try {
    pattern.emplace(text);
  } catch (const std::invalid_argument& error) {
    // PCRE2 may find a translation too large, but never malformed.
    const std::string message = error.what();
    if (message.find("PCRE2") != std::string::npos && message.find(" too ") == std::string::npos) std::abort();
    return 0;
  }
  const Pattern* const patterns[] = {&*pattern};
  Triage triage(patterns);
  head = ValidText(head);
  for (const Tail tail : {Tail::kNothing, Tail::kPrimitive, Tail::kText}) {
    const std::string tails[] = {test::AsTail(ValidText(rest), tail), test::AsTail("", tail)};
    if (test::Refutation(*pattern, head, triage.Judge(head, tail).front(), tails)) std::abort();
  }
  return 0;
}
