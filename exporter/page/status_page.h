#pragma once

#include <optional>
#include <string_view>

namespace jvm_exporter {

struct PageFile {
  std::string_view content;
  std::string_view content_type;
};

/// The browser will load nothing from elsewhere, and run no script but the page's files.
inline constexpr std::string_view kPagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; "
    "frame-ancestors 'none'";

/// The page at `/`, or one of its files under `/status/`. They are constant: its script fetches the numbers.
std::optional<PageFile> StatusPageFile(std::string_view path);

}  // namespace jvm_exporter
