#include "hooks/process/procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>

#include "hooks/process/fields.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {
namespace {

[[noreturn]] void ThrowUnreadable(const std::string& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot read " + path);
}

/// A file that is already open gives ESRCH once its task has ended, and ENODEV once its cgroup is removed.
void ThrowUnlessAbsent(const std::string& path, int error) {
  constexpr std::array kAbsent = {ENOENT, ENOTDIR, EACCES, EPERM, ESRCH, ENODEV};
  if (std::ranges::count(kAbsent, error) == 0) ThrowUnreadable(path, error);
}

/// Returns an errno, or 0.
int ReadInto(std::string& text, const std::string& path, std::size_t most) {
  // Another process's mounts may put a pipe or a terminal where a kernel file should be.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file) return errno;
  std::array<char, 4096> block;
  while (text.size() < most) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), block.data(), std::min(block.size(), most - text.size())));
    if (size < 0) return errno;
    if (size == 0) break;
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  return 0;
}

}  // namespace

std::string ProcessPath::operator/(std::string_view name) const {
  return procfs + "/" + (pid ? std::to_string(*pid) : "self") + "/" + std::string(name);
}

std::optional<std::string> ReadKernelFile(const std::string& path, std::size_t most) {
  std::string text;
  const int error = ReadInto(text, path, most);
  if (error == 0) return text;
  ThrowUnlessAbsent(path, error);
  return std::nullopt;
}

std::string RequireKernelFile(const std::string& path, std::size_t most) {
  std::string text;
  if (const int error = ReadInto(text, path, most)) ThrowUnreadable(path, error);
  return text;
}

bool ForEachNumberIn(const std::string& folder, const std::function<void(std::int64_t)>& visit,
                     std::string_view prefix) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) {
    ThrowUnlessAbsent(folder, errno);
    return false;
  }
  while (const dirent* entry = readdir(listing.get())) {
    if (const auto number = CountAfter(entry->d_name, prefix)) visit(*number);
  }
  return true;
}

std::optional<TaskStat> TaskStat::Parse(std::string_view text) {
  // The name may itself hold brackets, blanks and newlines.
  const std::size_t close = text.rfind(')');
  if (close == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = Split(text.substr(close + 1), " ");
  // Numbered as in proc(5), where the name is the second.
  const auto field = [&](std::size_t n) { return n - 3 < words.size() ? LeadingCount(words[n - 3]) : std::nullopt; };
  const auto user = field(14), system = field(15), threads = field(20), started = field(22);
  if (!user || !system || !threads || !started) return std::nullopt;
  return TaskStat{TicksToSeconds(*user), TicksToSeconds(*system), *threads, TicksToSeconds(*started)};
}

std::optional<std::int64_t> CountOwnThreads() {
  // The folder has a link for each thread, and the two that every folder has.
  struct stat folder{};
  if (stat("/proc/self/task", &folder) != 0) return std::nullopt;
  return static_cast<std::int64_t>(folder.st_nlink) - 2;
}

double TicksToSeconds(std::int64_t ticks) {
  return static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

void AddKibField(std::string_view text, std::string_view key, const Family& family, Snapshot& out) {
  if (const auto kib = CountField(text, key)) out.Add(family, {}, static_cast<double>(*kib) * 1024);
}

}  // namespace jvm_exporter
