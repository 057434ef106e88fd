#include "hooks/process/addresses.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "hooks/process/fields.h"

namespace jvm_exporter {

std::vector<std::string> ParseAddresses(std::string_view fib_trie, std::string_view if_inet6) {
  std::vector<std::string> all;
  const auto add = [&all](int family, const std::string& text) {
    in6_addr bytes{};
    std::array<char, INET6_ADDRSTRLEN> usual{};
    if (inet_pton(family, text.c_str(), &bytes) != 1) return;
    inet_ntop(family, &bytes, usual.data(), usual.size());
    if (!IsLoopback(usual.data()) && std::ranges::count(all, usual.data()) == 0) all.emplace_back(usual.data());
  };
  std::string_view leaf;
  for (const std::string_view line : Lines(fib_trie)) {
    if (Trim(line).starts_with("|-- ")) leaf = Trim(line).substr(4);
    if (Trim(line) == "/32 host LOCAL") add(AF_INET, std::string(leaf));
  }
  for (const std::string_view line : Lines(if_inet6)) {
    // The address, the interface, the prefix and the scope.
    const std::vector<std::string_view> words = Split(line);
    if (words.size() < 4 || words[0].size() != 32 || words[3] != "00") continue;
    std::string text(words[0]);
    for (std::size_t at = 28; at > 0; at -= 4) text.insert(at, 1, ':');
    add(AF_INET6, text);
  }
  return all;
}

std::vector<std::string> AddressesOf(const ProcessPath& process) {
  return ParseAddresses(ReadKernelFile(process / "net/fib_trie").value_or(""),
                        ReadKernelFile(process / "net/if_inet6").value_or(""));
}

bool SharesOurNetwork(const ProcessPath& process) {
  std::error_code unreadable;
  const std::filesystem::path theirs = std::filesystem::read_symlink(process / "ns/net", unreadable);
  return !unreadable && theirs == std::filesystem::read_symlink(ProcessPath{} / "ns/net", unreadable);
}

}  // namespace jvm_exporter
