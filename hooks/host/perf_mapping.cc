#include "hooks/host/perf_mapping.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "hooks/process/fields.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kFolder = "/hsperfdata_";
constexpr std::string_view kDeleted = " (deleted)";

std::size_t Hex(std::string_view digits) {
  std::size_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

/// A line such as "7f00-7f08 rw-s 00000000 fe:00 1234    /tmp/hsperfdata_app/7 (deleted)".
std::optional<PerfMapping> ParseLine(std::string_view line, std::string_view own_pid) {
  const std::vector<std::string_view> words = Split(line, " ");
  if (words.size() < 6 || words[1] != "rw-s") return std::nullopt;
  std::string_view path = line.substr(words[5].data() - line.data());
  const bool deleted = path.ends_with(kDeleted);
  if (deleted) path.remove_suffix(kDeleted.size());
  if (!own_pid.empty() && path.substr(path.rfind('/') + 1) != own_pid) return std::nullopt;

  const std::size_t dash = words[0].find('-');
  const auto unpadded = [](std::string_view hex) {
    return hex.substr(std::min(hex.find_first_not_of('0'), hex.size()));
  };
  const std::string_view start = unpadded(words[0].substr(0, dash));
  const std::string_view end = unpadded(words[0].substr(dash + 1));
  return PerfMapping{std::string(start).append("-").append(end), Hex(end) - Hex(start), std::string(words[4]),
                     std::string(path), deleted};
}

[[noreturn]] void ThrowErrno() {
  if (errno == EACCES || errno == EPERM) throw std::runtime_error("no permission to read its PerfData file");
  throw std::system_error(errno, std::generic_category(), "cannot open its PerfData file");
}

/// O_PATH names a file without opening it, so a device or a FIFO has no effect. No link is followed: the kernel gives
/// the path with none in it.
Descriptor Locate(const ProcessPath& process, std::string_view path) {
  // The path of a process in a chroot starts outside it.
  std::error_code unused;
  const std::string root = std::filesystem::read_symlink(process / "root", unused).string() + "/";
  if (path.starts_with(root)) path.remove_prefix(root.size());
  Descriptor place(open((process / "root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  for (const std::string_view name : Split(path, "/")) {
    if (!place) break;
    place = Descriptor(openat(place.get(), std::string(name).c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  }
  if (!place) ThrowErrno();
  return place;
}

Descriptor OpenIfGenuine(const Descriptor& place, const std::string& inode, uid_t owner) {
  struct stat status{};
  if (fstat(place.get(), &status) != 0) ThrowErrno();
  // Not the device too: on overlayfs and Btrfs `maps` and stat disagree about it.
  if (!S_ISREG(status.st_mode) || std::to_string(status.st_ino) != inode) {
    throw std::runtime_error("something else has taken the place of its PerfData file");
  }
  if (status.st_uid != owner) throw std::runtime_error("its PerfData file belongs to another user");
  // Without O_NONBLOCK the owner could hold this call up with a lease.
  Descriptor file(
      open((ProcessPath() / "fd/" + std::to_string(place.get())).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) ThrowErrno();
  return file;
}

}  // namespace

std::optional<PerfMapping> PerfMapping::Find(std::string_view maps, std::string_view own_pid) {
  for (std::size_t at = maps.find(kFolder); at != std::string_view::npos; at = maps.find(kFolder, at)) {
    const std::size_t start = maps.rfind('\n', at) + 1;
    at = maps.find('\n', at);
    if (auto mapping = ParseLine(maps.substr(start, at - start), own_pid)) return mapping;
  }
  return std::nullopt;
}

Descriptor PerfMapping::Open(const ProcessPath& process, uid_t owner) const {
  try {
    if (deleted) throw std::runtime_error("its PerfData file was deleted, and reading it takes CAP_CHECKPOINT_RESTORE");
    return OpenIfGenuine(Locate(process, path), inode, owner);
  } catch (const std::runtime_error&) {
    const Descriptor mapped(open((process / "map_files/" + range).c_str(), O_PATH | O_CLOEXEC));
    if (!mapped) throw;
    return OpenIfGenuine(mapped, inode, owner);
  }
}

}  // namespace jvm_exporter
