#include "exporter/state/state_dir.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "exporter/state/ending.h"
#include "exporter/state/state_file.h"

// The headers of glibc 2.17 lack these. Linux has them from 3.15 on.
#ifndef F_OFD_SETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif

namespace jvm_exporter {
namespace {

constexpr const char *kLock = "lock", *kLast = "last_run.jsonl", *kBeforeLast = "previous_run.jsonl", *kDraft = "draft";
constexpr int kOpen = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
constexpr mode_t kMode = 0640;

void Require(bool succeeded, const std::string& what, const std::filesystem::path& path) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot " + what + " " + path.string());
}

bool IsThere(const Descriptor& file) {
  struct stat status{};
  return file && fstat(file.get(), &status) == 0 && status.st_nlink > 0;
}

bool WriteAll(const Descriptor& file, const std::string& bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(file.get(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
    if (written <= 0) return false;
    done += static_cast<std::size_t>(written);
  }
  return true;
}

std::optional<PastRun> Judged(const std::filesystem::path& path, WallTime next_start) {
  std::optional<PastRun> past = ReadStateFile(path);
  if (past) past->ending = JudgeEnding(*past, next_start);
  return past;
}

}  // namespace

// This kind of lock ends with the process, and can be asked about without being taken.
bool StateDir::Claim() {
  if (IsThere(lock_)) return true;
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw std::system_error(error, "cannot make " + folder_.string());
  Descriptor lock(open((folder_ / kLock).c_str(), O_RDWR | O_CREAT | kOpen, kMode));
  Require(static_cast<bool>(lock), "write", folder_ / kLock);
  const struct flock all{.l_type = F_WRLCK};
  if (fcntl(lock.get(), F_OFD_SETLK, &all) != 0) {
    Require(errno == EAGAIN || errno == EACCES, "lock", folder_ / kLock);
    return false;
  }
  lock_ = std::move(lock);
  return true;
}

bool StateDir::IsClaimed() const {
  const Descriptor lock(open((folder_ / kLock).c_str(), O_RDONLY | kOpen));
  struct flock all{.l_type = F_RDLCK};
  return lock && fcntl(lock.get(), F_OFD_GETLK, &all) == 0 && all.l_type != F_UNLCK;
}

std::optional<PastRun> StateDir::Last() const { return Judged(folder_ / kLast, WallTime::max()); }
std::optional<PastRun> StateDir::BeforeLast(WallTime next_start) const {
  return Judged(folder_ / kBeforeLast, next_start);
}

bool StateDir::Shift() {
  const bool moved = std::rename((folder_ / kLast).c_str(), (folder_ / kBeforeLast).c_str()) == 0;
  Require(moved || errno == ENOENT, "rename", folder_ / kLast);
  return moved;
}

void StateDir::Write(const std::string& content) {
  const std::filesystem::path draft = folder_ / kDraft;
  unlink(draft.c_str());
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | kOpen, kMode));
  Require(file && WriteAll(file, content), "write", draft);
  Require(std::rename(draft.c_str(), (folder_ / kLast).c_str()) == 0, "replace", folder_ / kLast);
  file_ = std::move(file);
}

bool StateDir::WriteHead(const std::string& head) {
  if (!IsThere(file_)) return false;
  Require(WriteAll(file_, head), "write", folder_ / kLast);
  return true;
}

}  // namespace jvm_exporter
