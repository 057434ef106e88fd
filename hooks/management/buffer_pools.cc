// BufferPoolMXBean would load the NIO and network libraries, which fixes java.net.preferIPv4Stack before `main` can set
// it. So this reads the counters that those beans read.

#include <chrono>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/jvm/jdk_internals.h"
#include "hooks/management/direct_left.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

struct BufferTotals {
  jlong buffers = 0;
  Bytes used = 0;
  Bytes capacity = 0;

  void AddTo(Snapshot& out, std::string_view pool) const {
    out.Add(family::kBufferPoolBuffers, {pool}, buffers);
    out.Add(family::kBufferPoolUsed, {pool}, used);
    out.Add(family::kBufferPoolCapacity, {pool}, capacity);
  }
};

/// One of the AtomicLongs of java.nio.Bits, which JDK 8 names differently.
GlobalRef DirectCounter(Jni& jni, const char* name, const char* name_on_8) {
  jclass bits = jni.Class("java/nio/Bits");
  for (const char* candidate : {name, name_on_8}) {
    if (jfieldID field = FindStaticField(jni, bits, candidate, "Ljava/util/concurrent/atomic/AtomicLong;")) {
      return jni.Keep(jni.env()->GetStaticObjectField(bits, field));
    }
  }
  throw std::runtime_error(std::string("this JDK's java.nio.Bits has no counter ") + name);
}

/// A pool of mapped buffers, whose counters are static fields of the class that unmaps them.
class MappedPool {
 public:
  MappedPool(std::string_view name, GlobalRef unmapper) : name_(name), unmapper_(std::move(unmapper)) {}

  void Read(const Jni& jni, HeapModel& heap, Snapshot& out) {
    // The first mapping initialises the class.
    if (!IsInitialised(jni, unmapper_.get())) {
      BufferTotals{}.AddTo(out, name_);
      return;
    }
    auto* type = static_cast<jclass>(unmapper_.get());
    if (!looked_up_ && !heap.IsFull()) {
      count_ = FindStaticField(jni, type, "count", "I");
      size_ = FindStaticField(jni, type, "totalSize", "J");
      capacity_ = FindStaticField(jni, type, "totalCapacity", "J");
      looked_up_ = true;
    }
    if (count_ == nullptr || size_ == nullptr || capacity_ == nullptr) return;
    JNIEnv& env = *jni.env();
    BufferTotals{env.GetStaticIntField(type, count_), env.GetStaticLongField(type, size_),
                 env.GetStaticLongField(type, capacity_)}
        .AddTo(out, name_);
  }

 private:
  std::string_view name_;
  GlobalRef unmapper_;
  bool looked_up_ = false;
  jfieldID count_ = nullptr, size_ = nullptr, capacity_ = nullptr;
};

std::vector<MappedPool> MappedPools(Jni& jni) {
  std::vector<MappedPool> pools;
  GlobalRef ordinary = LoadUninitialised(jni, "sun.nio.ch.FileChannelImpl$DefaultUnmapper");
  if (!ordinary) ordinary = LoadUninitialised(jni, "sun.nio.ch.FileChannelImpl$Unmapper");
  if (ordinary) pools.emplace_back("mapped", std::move(ordinary));
  if (GlobalRef sync = LoadUninitialised(jni, "sun.nio.ch.FileChannelImpl$SyncUnmapper")) {
    pools.emplace_back("mapped - 'non-volatile memory'", std::move(sync));
  }
  return pools;
}

class BufferPools final : public Source {
 public:
  BufferPools(const JvmContext& context, Jni& jni, HeapModel& heap)
      : jni_(jni),
        heap_(heap),
        buffers_(DirectCounter(jni, "COUNT", "count")),
        used_(DirectCounter(jni, "RESERVED_MEMORY", "reservedMemory")),
        capacity_(DirectCounter(jni, "TOTAL_CAPACITY", "totalCapacity")),
        get_(jni.Method(jni.Class("java/util/concurrent/atomic/AtomicLong"), "get", "()J")),
        max_(jni.CallStatic<jlong>(VmClassName(jni), "maxDirectMemory", "()J")),
        mapped_(MappedPools(jni)),
        pool_(heap.AddPool("direct", Role::kDirect)),
        left_(context, pool_, capacity_.get(), max_) {
    heap.SetLimits(pool_, {.init = std::nullopt, .max = max_});
  }

  void Read(Snapshot& out) override {
    PoolSample sample{.epoch = heap_.epoch(), .time = std::chrono::system_clock::now()};
    const BufferTotals direct{Get(buffers_), Get(used_), Get(capacity_)};
    // MaxDirectMemorySize limits capacity, not the memory that it takes.
    sample.levels[pool_] = Level{.used = direct.capacity, .committed = direct.used};
    heap_.Observe(sample);
    left_.Read(jni_.env());
    direct.AddTo(out, "direct");
    out.Add(family::kBufferPoolMax, {"direct"}, max_);
    for (MappedPool& pool : mapped_) pool.Read(jni_, heap_, out);
  }

  void Withdraw() noexcept override { heap_.Withdraw(pool_); }
  void Retire() override { heap_.Retire(pool_); }

 private:
  [[nodiscard]] jlong Get(const GlobalRef& counter) const { return jni_.Call<jlong>(counter.get(), get_); }

  Jni& jni_;
  HeapModel& heap_;
  GlobalRef buffers_, used_, capacity_;
  jmethodID get_;
  Bytes max_;
  std::vector<MappedPool> mapped_;
  PoolId pool_;
  DirectLeft left_;
};

}  // namespace

std::unique_ptr<Source> MakeBufferPools(const JvmContext& context) {
  return std::make_unique<BufferPools>(context, context.jni, context.metrics.heap());
}

}  // namespace jvm_exporter
