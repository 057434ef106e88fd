#include "hooks/hotspot/vm_reader.h"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

#include "metrics/incidents/blame.h"

namespace jvm_exporter {

bool CopyFrom(std::uintptr_t address, std::span<std::byte> into) noexcept {
  const iovec here{into.data(), into.size()};
  const iovec there{reinterpret_cast<void*>(address), into.size()};
  return process_vm_readv(getpid(), &here, 1, &there, 1, 0) == std::ssize(into);
}

std::string PeekText(std::uintptr_t address, std::size_t size) {
  std::string text(size, '\0');
  if (!CopyFrom(address, std::as_writable_bytes(std::span(text)))) throw Unreadable("an address cannot be read");
  return text;
}

std::uintptr_t Locate(const VmStructs& structs, std::string_view names) {
  if (const std::optional<VmField> field = structs.Field(names)) return field->location;
  throw Unreadable("this JVM does not describe " + std::string(names));
}

std::size_t SizeOf(const VmStructs& structs, std::string_view type) {
  if (const std::optional<std::size_t> size = structs.SizeOf(type)) return *size;
  throw Unreadable("this JVM does not describe " + std::string(type));
}

VmNames::VmNames(const VmStructs& structs)
    : class_name_(Locate(structs, "Klass::_name")),
      length_(Locate(structs, "Symbol::_length")),
      body_(Locate(structs, "Symbol::_body")) {}

std::string VmNames::OfSymbol(std::uintptr_t symbol) const {
  constexpr std::size_t kLongest = 256;
  return PeekText(symbol + body_, std::min<std::size_t>(Peek<std::uint16_t>(symbol + length_), kLongest));
}

std::string VmNames::OfClass(std::uintptr_t klass) const { return JavaName(OfSymbol(Peek(klass + class_name_))); }

}  // namespace jvm_exporter
