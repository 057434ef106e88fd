#include "hooks/openj9/log_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include "hooks/openj9/verbose_gc_reader.h"

namespace jvm_exporter {
namespace {

/// A file that the JVM began has its first stanza well within this, and every file is identified at every poll.
constexpr std::size_t kUsualHeadBytes = 1024;

std::string_view After(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == text.npos ? "" : text.substr(at + mark.size());
}

}  // namespace

// Opening a named pipe would otherwise wait for a writer.
LogFile::LogFile(const std::string& path) : path_(path), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (!file_ || fstat(file_.get(), &status_) != 0) throw std::system_error(errno, std::generic_category(), path);
  if (!S_ISREG(status_.st_mode)) throw std::runtime_error(path + ": not a regular file");
}

std::optional<FirstTag> LogFile::Identify() {
  // A JVM whose file is truncated under it goes on at its old offset, which leaves a hole.
  const off_t start = std::max<off_t>(lseek(file_.get(), 0, SEEK_DATA), 0);
  std::string head;
  for (const std::size_t length : {kUsualHeadBytes, kVerboseGcHeadBytes}) {
    head = ReadUnchecked(start, length);
    const std::optional<Opening> opening = FindOpening(head);
    const std::size_t end = opening ? head.find('>', opening->position) : head.npos;
    if (end == head.npos) continue;
    first_tag_offset_ = start + static_cast<off_t>(opening->position);
    first_tag_ = head.substr(opening->position, end - opening->position);
    if (first_tag_ == "<initialized") {
      throw std::runtime_error(
          path_ + ": this is the old verbose GC format (-Xgc:verboseFormat=deprecated), which is not read");
    }
    const std::string_view timestamp = After(first_tag_, " timestamp=\"");
    const std::string_view id = After(first_tag_, " id=\"");
    FirstTag tag{.timestamp = std::string(timestamp.substr(0, timestamp.find('"'))), .text = first_tag_};
    std::from_chars(id.begin(), id.end(), tag.id);
    return tag;
  }
  // The rest of its first stanza may be yet to come.
  if (head.size() < (LooksLikeVerboseGc(head) ? kVerboseGcHeadBytes : kUsualHeadBytes)) return std::nullopt;
  throw std::runtime_error(path_ + ": not a verbose GC log of OpenJ9; its first 64 KiB have no stanza of one");
}

std::string LogFile::Read(off_t offset, std::size_t most) const {
  std::string bytes = ReadUnchecked(offset, most);
  if (ReadUnchecked(first_tag_offset_, first_tag_.size()) != first_tag_) bytes.clear();
  return bytes;
}

std::string LogFile::ReadUnchecked(off_t offset, std::size_t most) const {
  std::string bytes(most, '\0');
  const ssize_t count = pread(file_.get(), bytes.data(), most, offset);
  if (count < 0) throw std::system_error(errno, std::generic_category(), path_);
  bytes.resize(static_cast<std::size_t>(count));
  return bytes;
}

}  // namespace jvm_exporter
