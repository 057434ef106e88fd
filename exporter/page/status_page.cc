#include "exporter/page/status_page.h"

#include <algorithm>
#include <array>

namespace jvm_exporter {
namespace {

struct File {
  std::string_view name;
  std::string_view content;
};

constexpr auto kFiles = std::to_array<File>({
#include <status_page_files.inc>
});

constexpr std::string_view kFolder = "/status/";
constexpr std::string_view kPage = "index.html";

}  // namespace

std::optional<PageFile> StatusPageFile(std::string_view path) {
  if (path != "/" && (!path.starts_with(kFolder) || path.ends_with(kPage))) return std::nullopt;
  const auto* file = std::ranges::find(kFiles, path == "/" ? kPage : path.substr(kFolder.size()), &File::name);
  if (file == kFiles.end()) return std::nullopt;
  if (path.ends_with(".js")) return PageFile{file->content, "text/javascript; charset=utf-8"};
  if (path.ends_with(".css")) return PageFile{file->content, "text/css; charset=utf-8"};
  return PageFile{file->content, "text/html; charset=utf-8"};
}

}  // namespace jvm_exporter
