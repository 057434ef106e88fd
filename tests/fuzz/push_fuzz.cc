// The parsers of what a push is given and gets back: variables, a URL, the head of a reply, and a series's labels.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "exporter/config/expansion.h"
#include "exporter/config/url.h"
#include "exporter/http/reply_head.h"
#include "metrics/model/prepared.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (ExpandVariables(EscapeVariables(text)) != text) std::abort();
  std::string labels;
  for (const char* name : {"a", "b"}) AppendLabel(labels, name, text);
  if (ParseLabels(labels) != std::vector<Label>{{"a", text}, {"b", text}}) std::abort();
  try {
    const auto head = ParseReplyHead(text, WallTime());
    if (head && (head->retry_after.count() < 0 || head->retry_after > ReplyHead::kLongestRetryAfter)) std::abort();
  } catch (const std::runtime_error&) {
    if (text.starts_with("HTTP/1.1 2")) std::abort();
  }
  Url url;
  try {
    url = ParseUrl(ExpandVariables(text));
  } catch (const std::invalid_argument&) {
    return 0;
  }
  url.credentials.clear();
  if (ParseUrl(url.ToString()) != url || url.ToString().find_first_of(" \r\n") != std::string::npos) std::abort();
  return 0;
}
