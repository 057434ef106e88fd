#include "hooks/hotspot/vm_flags.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "hooks/hotspot/vm_memory.h"

namespace jvm_exporter {
namespace {

using Kind = VmFlags::Kind;

/// Older JDKs give the type of a flag by name, and newer ones as a position in this list.
constexpr std::pair<std::string_view, Kind> kTypes[] = {
    {"bool", Kind::kBool},    {"int", Kind::kInt32},        {"uint", Kind::kUint32},   {"intx", Kind::kInt64},
    {"uintx", Kind::kUint64}, {"uint64_t", Kind::kUint64},  {"size_t", Kind::kUint64}, {"double", Kind::kDouble},
    {"ccstr", Kind::kString}, {"ccstrlist", Kind::kString},
};

/// Flags whose types have never changed. If they do not come out right, the list has.
constexpr std::pair<std::string_view, Kind> kWitnesses[] = {
    {"UseTLAB", Kind::kBool},     {"MaxHeapSize", Kind::kUint64}, {"MaxDirectMemorySize", Kind::kUint64},
    {"ErrorFile", Kind::kString}, {"OnError", Kind::kString},
};

std::optional<Kind> KindOf(const VmField& type, std::uintptr_t flag, VmMemory& memory) {
  std::size_t position = memory.Require<std::uint32_t>(type.In(flag));
  if (type.is_pointer) {
    const std::string_view name = memory.RequireText(type.In(flag));
    position = std::ranges::find(kTypes, name, [](const auto& known) { return known.first; }) - kTypes;
  }
  return position < std::size(kTypes) ? std::optional(kTypes[position].second) : std::nullopt;
}

}  // namespace

std::string VmFlags::Flag::Text() const {
  VmMemory memory;
  switch (kind) {
    case Kind::kBool:
      return memory.Require<std::uint8_t>(address) != 0 ? "true" : "false";
    case Kind::kInt32:
      return std::to_string(memory.Require<std::int32_t>(address));
    case Kind::kUint32:
      return std::to_string(memory.Require<std::uint32_t>(address));
    case Kind::kInt64:
      return std::to_string(memory.Require<std::int64_t>(address));
    case Kind::kUint64:
      return std::to_string(memory.Require<std::uint64_t>(address));
    case Kind::kDouble: {
      const auto value = std::bit_cast<double>(memory.Require<std::uint64_t>(address));
      std::array<char, 320> text{};
      return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, 6).ptr};
    }
    case Kind::kString:
      break;
  }
  return std::string(memory.RequireText(address));
}

VmFlags::VmFlags(const VmStructs& structs) {
  const auto table = structs.Field("JVMFlag::flags|Flag::flags");
  const auto count = structs.Field("JVMFlag::numFlags|Flag::numFlags");
  const auto name = structs.Field("JVMFlag::_name|Flag::_name");
  const auto type = structs.Field("JVMFlag::_type|Flag::_type");
  const auto address = structs.Field("JVMFlag::_addr|Flag::_addr");
  const auto size = structs.SizeOf("JVMFlag|Flag");
  if (!table || !count || !name || !type || !address || !size || !table->is_static || !count->is_static) {
    throw std::runtime_error("this JVM does not say where its flags are");
  }
  VmMemory memory;
  auto flag = memory.Require<std::uintptr_t>(table->location);
  // The count's low half will do, whatever its width. The table ends in a flag with no name.
  for (auto left = memory.Require<std::uint32_t>(count->location); left > 0; --left, flag += *size) {
    const std::string_view text = memory.RequireText(name->In(flag));
    if (text.empty()) break;
    const std::optional<Kind> kind = KindOf(*type, flag, memory);
    const auto value = memory.Require<std::uintptr_t>(address->In(flag));
    if (kind && value != 0) flags_.push_back({text, *kind, value});
  }
  for (const auto& [witness, kind] : kWitnesses) {
    const std::optional<Flag> found = Find(witness);
    if (!found || found->kind != kind) throw std::runtime_error("this JVM's flags have types that are not known");
  }
}

std::optional<VmFlags::Flag> VmFlags::Find(std::string_view name) const {
  const auto flag = std::ranges::find(flags_, name, &Flag::name);
  return flag != flags_.end() ? std::optional(*flag) : std::nullopt;
}

std::optional<double> VmFlags::Number(std::string_view name) const {
  const std::optional<Flag> flag = Find(name);
  if (!flag || flag->kind == Kind::kString) return std::nullopt;
  const std::string text = flag->Text();
  double number = text == "true" ? 1 : 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string VmFlags::Text(std::string_view name) const {
  const std::optional<Flag> flag = Find(name);
  return flag ? flag->Text() : "";
}

}  // namespace jvm_exporter
