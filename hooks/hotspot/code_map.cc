#include "hooks/hotspot/code_map.h"

#include <algorithm>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::uintptr_t kWord = sizeof(void*);
constexpr int kMostHeaps = 8;
constexpr std::uint8_t kFreeSegment = 0xff;

}  // namespace

std::uintptr_t CodeMap::BlobAt(std::uintptr_t pc) const {
  if (const std::optional<VmField> only = structs_.Field("CodeCache::_heap")) return BlobIn(Peek(only->location), pc);
  const std::uintptr_t heaps = Peek(At("CodeCache::_heaps"));
  const auto count = Peek<std::int32_t>(heaps + At("GrowableArrayBase::_len|GenericGrowableArray::_len"));
  const std::uintptr_t first = Peek(heaps + At("GrowableArray<int>::_data"));
  for (int i = 0; i < std::min(count, kMostHeaps); ++i) {
    if (const std::uintptr_t blob = BlobIn(Peek(first + i * kWord), pc)) return blob;
  }
  return 0;
}

std::uintptr_t CodeMap::BlobIn(std::uintptr_t heap, std::uintptr_t pc) const {
  const std::uintptr_t memory = heap + At("CodeHeap::_memory");
  const std::uintptr_t low = Peek(memory + At("VirtualSpace::_low"));
  if (pc < low || pc >= Peek(memory + At("VirtualSpace::_high"))) return 0;
  const std::uintptr_t map = Peek(heap + At("CodeHeap::_segmap") + At("VirtualSpace::_low"));
  const std::uint32_t shift = Peek<std::uint32_t>(heap + At("CodeHeap::_log2_segment_size")) % 32;
  // Each segment's byte says how far back to go toward the start of its block.
  std::uintptr_t segment = (pc - low) >> shift;
  while (const auto back = Peek<std::uint8_t>(map + segment)) {
    if (back == kFreeSegment || back > segment) return 0;
    segment -= back;
  }
  const std::uintptr_t block = low + (segment << shift);
  const bool is_used = Peek<std::uint8_t>(block + At("HeapBlock::_header") + At("HeapBlock::Header::_used")) != 0;
  return is_used ? block + SizeOf(structs_, "HeapBlock") : 0;
}

std::optional<Frame> CodeMap::MethodAt(std::uintptr_t pc) const {
  constexpr std::string_view kCompiled = "nmethod";
  const std::uintptr_t blob = BlobAt(pc);
  if (blob == 0 || PeekText(Peek(blob + At("CodeBlob::_name")), kCompiled.size()) != kCompiled) return std::nullopt;
  const std::uintptr_t method = Peek(blob + At("nmethod::_method|CompiledMethod::_method"));
  const std::uintptr_t code = Peek(method + At("Method::_constMethod"));
  const std::uintptr_t constants = Peek(code + At("ConstMethod::_constants"));
  const auto name = Peek<std::uint16_t>(code + At("ConstMethod::_name_index"));
  return Frame{names_.OfClass(Peek(constants + At("ConstantPool::_pool_holder"))),
               ValidText(names_.OfSymbol(Peek(constants + SizeOf(structs_, "ConstantPool") + name * kWord)))};
}

std::optional<Frame> CodeMap::MethodOfFrame(std::uintptr_t sp, std::uintptr_t pc) const {
  if (pc == 0) pc = Peek(sp - kWord);
  if (std::optional<Frame> method = MethodAt(pc)) return method;
  const std::uintptr_t stub = BlobAt(pc);
  const std::int32_t words = stub != 0 ? Peek<std::int32_t>(stub + At("CodeBlob::_frame_size")) : 0;
  return words > 0 ? MethodAt(Peek(sp + (words - 1) * kWord)) : std::nullopt;
}

}  // namespace jvm_exporter
