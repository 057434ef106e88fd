#include "hooks/jvm/pool_beans.h"

#include <algorithm>
#include <utility>

namespace jvm_exporter {

PoolBeans::PoolBeans(Jni& jni, Beans& beans, HeapModel& heap) : jni_(jni) {
  std::vector<NamedBean> named = beans.Pools();
  jclass usage = jni.Class("java/lang/management/MemoryUsage");
  used_ = jni.Method(usage, "getUsed", "()J");
  committed_ = jni.Method(usage, "getCommitted", "()J");
  init_ = jni.Method(usage, "getInit", "()J");
  max_ = jni.Method(usage, "getMax", "()J");

  std::vector<std::string_view> names;
  for (NamedBean& pool : named) {
    const LocalFrame frame(jni);
    auto* type = jni.Call<jobject>(pool.bean.get(), "getType", "()Ljava/lang/management/MemoryType;");
    const bool is_heap = jni.Text(jni.Call<jstring>(type, "name", "()Ljava/lang/String;")) == "HEAP";
    pools_.push_back({0, RoleOfPool(pool.name, is_heap), std::move(pool.bean)});
    names.emplace_back(pool.name);
  }
  rules_ = RulesOfPools(names);
  if (rules_ != nullptr) heap.SetFreeing(rules_->freeing);
  const auto heap_pools = std::ranges::count_if(pools_, IsHeapPool, &Pool::role);
  for (std::size_t i = 0; i < pools_.size(); ++i) {
    Pool& pool = pools_[i];
    if (heap_pools == 1 && IsHeapPool(pool.role)) pool.role = Role::kOld;
    pool.id = heap.AddPool(named[i].name, pool.role);
  }
}

std::optional<Usage> PoolBeans::Ask(jobject bean, const char* method) const {
  const LocalFrame frame(jni_);
  auto* usage = jni_.Call<jobject>(bean, method, "()Ljava/lang/management/MemoryUsage;");
  if (usage == nullptr) return std::nullopt;
  const auto get = [&](jmethodID getter) { return jni_.Call<jlong>(usage, getter); };
  return Usage{{get(used_), get(committed_)}, {get(init_), get(max_)}};
}

}  // namespace jvm_exporter
