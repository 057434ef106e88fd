// Rewrites what is generated in docs/, and the status page's wordings. With --check, fails instead if that would change
// anything.

#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "exporter/agent/all_sources.h"
#include "exporter/config/schema.h"
#include "metrics/catalog/catalog.h"
#include "metrics/incidents/event.h"
#include "tests/support/temp_dir.h"
#include "tests/tools/json_schema.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kMarker = "<!-- The rest is generated: build/tests/write_docs -->\n";

void WriteFamilies(std::ostream& out) {
  for (const CatalogSection& section : kCatalog) {
    out << "\n## " << section.title << "\n\n| Family | Meaning |\n|---|---|\n";
    for (const Family* family : section.families) {
      out << "| `" << family->name;
      char separator = '{';
      for (const std::string_view label : family->labels) {
        if (!label.empty()) out << std::exchange(separator, ',') << label;
      }
      out << (separator == ',' ? "}`" : "`");
      // The name tells the other types.
      if (family->type == Type::kHistogram || family->type == Type::kSummary)
        out << " (" << TypeName(family->type) << ')';
      out << " | " << family->help << " |\n";
    }
  }
}

/// The keys whose values are each a switch or options; null if `shape` has none such.
const Shape* SourcesIn(const Shape& shape) {
  const auto has_sources = [](const Shape& key) {
    return !key.parts.empty() && key.parts[0].kind == Shape::Kind::kEither;
  };
  const auto found = std::ranges::find_if(shape.parts, has_sources);
  return found != shape.parts.end() ? &*found : nullptr;
}

void WriteSources(const Shape& root, std::ostream& out) {
  for (const bool on : {true, false}) {
    out << "\n## Collectors that are " << (on ? "on" : "off")
        << " by default\n\n| Name | What it reports, and its options with their defaults |\n|---|---|\n";
    for (const SourceSpec& source : AllSources()) {
      if (source.on_by_default != on) continue;
      out << "| `" << source.name << "` | " << source.summary << (source.needs_restart ? " Needs a restart." : "");
      const Shape& options = std::ranges::find(SourcesIn(root)->parts, source.name, &Shape::name)->parts.back();
      for (const Shape& option : std::span(options.parts).subspan(1))
        out << " `" << option.name << ": " << option.fallback() << '`';
      out << " |\n";
    }
  }
}

void WriteKeys(const Shape& keys, const std::string& prefix, std::ostream& out) {
  const Shape* described = nullptr;
  for (const Shape& key : keys.parts) {
    const bool has_keys = key.kind == Shape::Kind::kKeys;
    const std::string fallback = has_keys ? "" : key.fallback();
    out << "| `" << prefix << key.name << (fallback.empty() || key.required ? "" : ": " + fallback) << '`'
        << (key.required ? " (required)" : "") << " | ";
    if (key.words.starts_with('`')) out << key.words << ". ";
    out << key.help << " |\n";
    if (has_keys && &key != SourcesIn(keys)) WriteKeys(key, prefix + key.name + ".", out);
    if (key.kind != Shape::Kind::kList || key.parts[0].kind != Shape::Kind::kKeys) continue;
    // Two lists in a row of the same thing are described once.
    if (described == nullptr || described->parts[0].name != key.parts[0].parts[0].name)
      WriteKeys(key.parts[0], prefix + key.name + "[].", out);
    described = key.parts.data();
  }
}

std::string WordingsScript() {
  std::string script =
      "// Generated from metrics/incidents/event.h by build/tests/write_docs.\n\n"
      "/** @type {Record<string, string>} */\nexport const WORDINGS = {\n";
  ForEachIncidentWording([&](std::string_view type, std::string_view wording) {
    script.append("  ").append(type).append(": ").append(nlohmann::json(wording).dump()).append(",\n");
  });
  return script + "};\n";
}

/// The file's own text, and after the marker what `write` gives.
std::string Page(const std::string& path, const std::function<void(std::ostream&)>& write) {
  const std::string current = test::ReadFile(path);
  std::ostringstream page;
  page << current.substr(0, current.find(kMarker)) << kMarker;
  write(page);
  return page.str();
}

std::map<std::string, std::string> Generated() {
  const Schema schema(AllSources());
  const std::string metrics = SOURCE_DIR "/docs/metrics.md";
  const std::string configuration = SOURCE_DIR "/docs/configuration.md";
  const auto write_metrics = [&](std::ostream& out) {
    WriteFamilies(out);
    WriteSources(schema.shape(), out);
  };
  const auto write_keys = [&](std::ostream& out) {
    out << "\n## Every key\n\n[The schema](configuration.schema.json) has types and bounds.\n\n| Key and default | "
           "Meaning |\n|---|---|\n";
    WriteKeys(schema.shape(), "", out);
  };
  return {{metrics, Page(metrics, write_metrics)},
          {configuration, Page(configuration, write_keys)},
          {SOURCE_DIR "/exporter/page/files/wordings.js", WordingsScript()},
          {SOURCE_DIR "/docs/configuration.schema.json", JsonSchemaText(schema.shape())}};
}

}  // namespace
}  // namespace jvm_exporter

int main(int argc, char** argv) try {
  using namespace jvm_exporter;
  int status = 0;
  for (const auto& [path, text] : Generated()) {
    if (argc == 1 && !(std::ofstream(path) << text)) status = 1;
    if (argc == 1 || (std::string_view(argv[1]) == "--check" && text == test::ReadFile(path))) continue;
    std::cerr << path << " is out of date: run " << argv[0] << '\n';
    status = 1;
  }
  return status;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
