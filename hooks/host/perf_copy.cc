#include "hooks/host/perf_copy.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

namespace jvm_exporter {
namespace {

/// The most that -XX:PerfDataMemorySize allows.
constexpr std::size_t kMaxSize = std::size_t{2} << 20;

/// The JVM adds this when it has started, after all that describes it and its heap.
constexpr std::string_view kLastToCome = "sun.rt.javaCommand";

}  // namespace

PerfCopy::PerfCopy(Descriptor file, std::size_t size) : file_(std::move(file)), words_(size / sizeof(std::uint64_t)) {
  if (size > kMaxSize) throw std::runtime_error("the file is too large to be PerfData");
  if (size < sizeof(std::uint64_t)) throw std::runtime_error("the file is too small to be PerfData");
}

const PerfData& PerfCopy::Read() {
  // In words, for their alignment.
  thread_local std::vector<std::uint64_t> buffer;
  buffer.resize(std::max(buffer.size(), words_));
  const std::span bytes = std::as_writable_bytes(std::span(buffer).first(words_));
  try {
    const ssize_t size = pread(file_.get(), bytes.data(), bytes.size(), 0);
    if (size < 0) throw std::system_error(errno, std::generic_category(), "cannot read the PerfData file");
    if (std::cmp_less(size, bytes.size())) throw std::runtime_error("the PerfData file has been truncated");
    // Indexing costs far more than copying, and a JVM never moves an entry.
    if (std::exchange(magic_and_version_, buffer.front()) != buffer.front() || !index_) index_.emplace(bytes);
    index_->MoveTo(bytes);
    if (!index_->FindText(kLastToCome))
      throw std::runtime_error("incomplete PerfData: the JVM has not finished starting");
    return *index_;
  } catch (const std::runtime_error&) {
    index_.reset();
    throw;
  }
}

}  // namespace jvm_exporter
