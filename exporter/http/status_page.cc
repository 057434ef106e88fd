#include "exporter/http/status_page.h"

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

/// The browser will load nothing from elsewhere, and run no script but these files.
constexpr std::string_view kPolicy =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; frame-ancestors 'none'\r\n";

}  // namespace

std::optional<Response> StatusPageFile(std::string_view path) {
  if (path != "/" && (!path.starts_with(kFolder) || path.ends_with(kPage))) return std::nullopt;
  const auto* file = std::ranges::find(kFiles, path == "/" ? kPage : path.substr(kFolder.size()), &File::name);
  if (file == kFiles.end()) return std::nullopt;
  Response response{.body = std::string(file->content), .content_type = "text/html; charset=utf-8"};
  if (path.ends_with(".js")) response.content_type = "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) response.content_type = "text/css; charset=utf-8";
  response.headers = kPolicy;
  return response;
}

}  // namespace jvm_exporter
