#include "hooks/openj9/rotated_log.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace jvm_exporter {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10;

/// A file that is being renamed or replaced may be missing for a while. It must not be read anew when it is back.
constexpr int kPollsToRemember = 600;

}  // namespace

RotatedLog::RotatedLog(const std::vector<ThresholdSpec>& thresholds)
    : metrics_(std::make_shared<JvmMetrics>(thresholds)), events_(*metrics_, VerboseGcOrigin::kFile) {}

std::vector<std::string> RotatedLog::CatchUp(const std::set<std::string>& paths) {
  std::vector<std::string> problems;
  const auto attempt = [&problems](const auto& action) {
    try {
      action();
    } catch (const std::runtime_error& error) {
      problems.emplace_back(error.what());
    }
  };

  Files present;
  std::set<ino_t> inodes;
  for (const std::string& path : paths) {
    attempt([&] {
      LogFile file(path);
      if (auto tag = file.Identify()) present.emplace(std::move(*tag), path);
      inodes.insert(file.inode());
    });
  }
  Forget(present, inodes, problems.empty());
  // All before a file that we saw last time were finished by then, and so are here.
  auto end = present.end();
  while (end != present.begin() && !seen_.contains(std::prev(end)->first)) --end;
  std::for_each(present.begin(), end, [&](const auto& file) { attempt([&] { ReadNews(file.second, file.first); }); });
  behind_ = end != present.end();
  seen_ = std::move(present);
  events_.Publish();
  return problems;
}

void RotatedLog::ReadNews(const std::string& path, const FirstTag& tag) {
  LogFile file(path);
  if (file.Identify() != tag) return;
  begun_ = true;
  Cursor& cursor = cursors_.try_emplace(tag, events_).first->second;
  while (cursor.offset < file.size()) {
    const std::string piece = file.Read(cursor.offset, kPieceBytes);
    if (piece.empty()) return;
    cursor.offset += std::ssize(piece);
    cursor.inode = file.inode();
    cursor.parser.Read(piece);
  }
}

void RotatedLog::Forget(const Files& present, const std::set<ino_t>& inodes, bool complete) {
  for (auto entry = cursors_.begin(); entry != cursors_.end();) {
    auto& [tag, cursor] = *entry;
    const bool gone = complete && !present.contains(tag);
    cursor.polls_unseen = gone ? cursor.polls_unseen + 1 : 0;
    const bool written_over = !present.contains(tag) && !seen_.contains(tag) && inodes.contains(cursor.inode);
    if (written_over || cursor.polls_unseen > kPollsToRemember) {
      cursor.parser.Interrupt();
      entry = cursors_.erase(entry);
    } else {
      ++entry;
    }
  }
}

void RotatedLog::Finish() {
  for (auto& [tag, cursor] : cursors_) cursor.parser.Interrupt();
  events_.AbandonPause();
  events_.Publish();
}

}  // namespace jvm_exporter
