// Rewrites the generated part of docs/metrics.md. With --check, fails instead if that would change it.

#include <fstream>
#include <iostream>
#include <sstream>

#include "hooks/source_spec.h"
#include "metrics/catalog/catalog.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter {
namespace {

constexpr const char* kPath = SOURCE_DIR "/docs/metrics.md";
constexpr std::string_view kMarker = "<!-- The rest is generated: build/tests/write_metrics_doc -->\n";

void WriteFamilies(std::ostream& out) {
  constexpr std::array kTypeNames = {"counter", "gauge", "info", "summary", "histogram"};
  for (const CatalogSection& section : kCatalog) {
    out << "\n## " << section.title << "\n\n| Family | Type | Labels | Meaning |\n|---|---|---|---|\n";
    for (const Family* family : section.families) {
      out << "| `" << family->name << "` | " << kTypeNames.at(static_cast<std::size_t>(family->type)) << " |";
      for (const std::string_view label : family->labels) {
        if (!label.empty()) out << " `" << label << '`';
      }
      out << " | " << family->help << " |\n";
    }
  }
}

void WriteOption(const OptionSpec& option, std::ostream& out) {
  out << " `" << option.key << "`: ";
  if (const auto* number = std::get_if<std::int64_t>(&option.fallback)) {
    out << *number << " (" << option.least << " to " << option.most << ").";
  } else if (const auto* period = std::get_if<std::chrono::seconds>(&option.fallback)) {
    out << period->count() << "s (" << option.least << "s to " << option.most << "s).";
  } else {
    out << "a list of up to " << option.most << '.';
  }
}

void WriteCollectors(std::ostream& out) {
  out << "\n## Collectors\n\n| Name | Default | What it reports | Options, with default and range "
         "|\n|---|---|---|---|\n";
  for (const SourceSpec& source : AllSources()) {
    out << "| `" << source.name << "` | " << (source.on_by_default ? "on" : "off") << " | " << source.summary << " |";
    for (const OptionSpec& option : source.options) WriteOption(option, out);
    out << " |\n";
  }
}

}  // namespace
}  // namespace jvm_exporter

int main(int argc, char** argv) {
  using namespace jvm_exporter;
  const std::string current = test::ReadFile(kPath);
  std::ostringstream page;
  page << current.substr(0, current.find(kMarker)) << kMarker;
  WriteFamilies(page);
  WriteCollectors(page);
  if (argc == 1) return (std::ofstream(kPath) << page.str()) ? 0 : 1;
  if (std::string_view(argv[1]) == "--check" && page.str() == current) return 0;
  std::cerr << "docs/metrics.md is out of date: run " << argv[0] << '\n';
  return 1;
}
