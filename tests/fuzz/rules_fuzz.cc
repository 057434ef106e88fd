// The first line is a bean's name, the second a replacement, and the rest a value. A scrape of them must be well
// formed.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "exporter/http/tokens.h"
#include "hooks/rules/bean.h"
#include "metrics/model/text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const std::string input = ValidText({reinterpret_cast<const char*>(data), size});
  std::string_view rest = input;
  const std::string name(TakeToken(rest, '\n')), replacement(TakeToken(rest, '\n'));
  static_cast<void>(ParseJavaDouble(rest));
  try {
    static_cast<void>(ObjectName(name).Selects(ObjectName(name)));
  } catch (const std::invalid_argument&) {
    return 0;
  }
  MBeanOptions options;
  options.rules = {{.pattern = "(?s)^(?<domain>.*)<(.*)>A: (.*)",
                    .name = replacement,
                    .value = "1",
                    .labels = TextMap{{"$2", "$3"}}},
                   {.value = "1"}};
  const SeriesTable::Options naming{.legacy_names = true};
  static Failures failures;
  Rulebook book(options, naming, failures);
  Bean bean(name, book);
  bean.Describe(std::make_shared<Attributes>(Attributes{{"A", "", ""}, {"B", "", ""}}));
  std::vector<Finding> findings = {{.attribute = 0, .value = {.text = std::string(rest)}}, {.attribute = 1}};
  bean.Update(findings);
  for (const auto prepared = book.table.Publish(); const auto& list : prepared->families) {
    const bool starts_well = !list->name.empty() && std::isdigit(static_cast<unsigned char>(list->name[0])) == 0;
    const bool is_one_word = list->name.find_first_of(" {}\"\n#") == std::string::npos;
    if (!starts_well || !is_one_word || list->labels.find('\n') != std::string::npos) std::abort();
  }
  return 0;
}
