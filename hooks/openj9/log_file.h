#pragma once

#include <sys/stat.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "hooks/source/descriptor.h"

namespace jvm_exporter {

/// The start tag of a file's first stanza. With its id and timestamp it identifies the content, which neither the name
/// nor the inode does: the JVM writes over its oldest file, and tools rename and copy files. Older sorts first.
struct FirstTag {
  std::string timestamp;
  std::int64_t id = 0;
  std::string text;

  auto operator<=>(const FirstTag&) const = default;
};

/// An open log, which its JVM may be writing or truncating meanwhile.
class LogFile {
 public:
  /// Throws std::runtime_error, naming the file and the cause, unless it is a regular file that can be read.
  explicit LogFile(const std::string& path);

  [[nodiscard]] ino_t inode() const { return status_.st_ino; }
  /// As it was on opening.
  [[nodiscard]] off_t size() const { return status_.st_size; }

  /// Nothing if the file has no stanza yet. Throws if it is not a verbose GC log.
  std::optional<FirstTag> Identify();

  /// Up to `most` bytes from `offset`; none if the file has been written over since it was identified.
  [[nodiscard]] std::string Read(off_t offset, std::size_t most) const;

 private:
  [[nodiscard]] std::string ReadUnchecked(off_t offset, std::size_t most) const;

  std::string path_;
  Descriptor file_;
  struct stat status_{};
  std::string first_tag_;
  off_t first_tag_offset_ = 0;
};

}  // namespace jvm_exporter
