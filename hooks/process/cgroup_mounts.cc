#include "hooks/process/cgroup_mounts.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "hooks/process/fields.h"

namespace jvm_exporter {
namespace {

/// Far deeper than any real hierarchy. It bounds the files that one reading opens.
constexpr std::size_t kMaxDepth = 32;

struct Membership {
  CgroupVersion version;
  std::string_view path;
};

bool Lists(std::string_view list, std::string_view item) { return std::ranges::count(Split(list, ","), item) > 0; }

/// Lines are "id:controllers:path". A controller that no version 1 hierarchy has belongs to version 2.
std::optional<Membership> FindMembership(std::string_view controller, std::string_view text) {
  std::optional<Membership> unified;
  for (std::string_view line : Lines(text)) {
    line.remove_prefix(line.find(':') + 1);
    const std::size_t end = line.find(':');
    if (end == std::string_view::npos) continue;
    if (Lists(line.substr(0, end), controller)) return Membership{CgroupVersion::kV1, line.substr(end + 1)};
    if (end == 0) unified = {CgroupVersion::kV2, line.substr(1)};
  }
  return unified;
}

/// mountinfo writes blanks and backslashes in octal, as in "\040". systemd's names are full of backslashes.
std::string Unescape(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto character = static_cast<unsigned char>(text[i]);
    if (character == '\\' && text.size() - i > 3) {
      std::from_chars(text.data() + i + 1, text.data() + i + 4, character, 8);
      i += 3;
    }
    plain += static_cast<char>(character);
  }
  return plain;
}

/// Empty unless the cgroup at `path` is in the part of the hierarchy, from `top` down, that is mounted at `folder`.
std::vector<std::string> FoldersUnder(std::string folder, std::string_view top, std::string_view path) {
  const std::vector<std::string_view> hidden = Split(top, "/"), steps = Split(path, "/");
  const auto [unmatched, first] = std::ranges::mismatch(hidden, steps);
  const std::span<const std::string_view> shown(first, steps.end());
  if (unmatched != hidden.end() || shown.size() > kMaxDepth || std::ranges::count(shown, "..") > 0) return {};
  std::vector<std::string> folders = {folder += '/'};
  for (const std::string_view step : shown) folders.push_back(folder.append(step) += '/');
  std::ranges::reverse(folders);
  return folders;
}

}  // namespace

std::optional<CgroupFolders> FindCgroupFolders(std::string_view controller, std::string_view membership,
                                               std::string_view mountinfo, const std::string& root) {
  const std::optional<Membership> member = FindMembership(controller, membership);
  if (!member) return std::nullopt;
  const bool is_v1 = member->version == CgroupVersion::kV1;
  std::optional<CgroupFolders> found;
  std::string found_at;
  for (const std::string_view line : Lines(mountinfo)) {
    // "id parent device top mount-point options... - type source controllers"
    if (line.find(is_v1 ? " - cgroup " : " - cgroup2 ") == std::string_view::npos) continue;
    const std::vector<std::string_view> words = Split(line, " ");
    if (words.size() < 9 || (is_v1 && !Lists(words.back(), controller))) continue;
    const std::string point = root + Unescape(words[4]);
    // A later mount in the same place hides the earlier. Otherwise the best is the one that shows most ancestors.
    if (point == found_at) found.reset();
    std::vector<std::string> paths = FoldersUnder(point, Unescape(words[3]), member->path);
    if (paths.size() <= (found ? found->paths.size() : 0)) continue;
    found = {member->version, std::move(paths)};
    found_at = point;
  }
  return found;
}

}  // namespace jvm_exporter
