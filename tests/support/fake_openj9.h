#pragma once

// OpenJ9's JVMTI extensions, with the ids, arguments and refusals of the real ones.

#include <jvmti.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace jvm_exporter::test::fake_openj9 {

using Subscriber = jvmtiError (*)(jvmtiEnv*, const char*, jlong, void*);
using Alarm = void (*)(jvmtiEnv*, void*, void*);

struct MemoryCategory {
  const char* name;
  jlong bytes_shallow;
  jlong bytes_deep;
  jlong allocations_shallow;
  jlong allocations_deep;
  std::array<MemoryCategory*, 3> links{};
};

inline constexpr jint kFirstEvent = 1000;
inline constexpr std::array kEventIds = {"com.ibm.VmDumpStart", "com.ibm.CompilingStart", "com.ibm.CompilingEnd"};

struct State {
  std::atomic<Subscriber> subscriber = nullptr;
  void* user = nullptr;
  jvmtiError subscribe_result = JVMTI_ERROR_NONE;
  std::array<std::atomic<jvmtiExtensionEvent>, kEventIds.size()> callbacks{};
  std::vector<MemoryCategory> categories = {
      {"JRE", 0, 7000, 0, 9}, {"VM", 1000, 7000, 4, 9}, {"Classes", 6000, 6000, 5, 5}, {"Sound", 0, 0, 0, 0}};
};

inline State* state = nullptr;

/// Hands output to the subscriber a line at a time, since the real records are not whole elements either.
inline void Write(std::string_view text) {
  while (!text.empty()) {
    const std::string record(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    const Subscriber subscriber = state->subscriber;
    if (subscriber(nullptr, record.c_str(), std::ssize(record), state->user) != JVMTI_ERROR_NONE)
      state->subscriber = nullptr;
    text.remove_prefix(record.size());
  }
}

inline void StartCompiling() { state->callbacks[1].load()(nullptr, jmethodID{}); }
inline void EndCompiling() { state->callbacks[2].load()(nullptr, jmethodID{}); }

inline jvmtiError RegisterVerboseGcSubscriber(jvmtiEnv* jvmti, ...) {
  va_list arguments;
  va_start(arguments, jvmti);
  const auto* description = va_arg(arguments, char*);
  const auto subscriber = va_arg(arguments, Subscriber);
  const auto alarm = va_arg(arguments, Alarm);
  auto* user = va_arg(arguments, void*);
  auto** id = va_arg(arguments, void**);
  va_end(arguments);
  if (description == nullptr || subscriber == nullptr || alarm == nullptr || id == nullptr)
    return JVMTI_ERROR_NULL_POINTER;
  if (state->subscribe_result != JVMTI_ERROR_NONE) return state->subscribe_result;
  *id = state;
  state->user = user;
  state->subscriber = subscriber;
  return JVMTI_ERROR_NONE;
}

inline jvmtiError GetMemoryCategories(jvmtiEnv* jvmti, ...) {
  va_list arguments;
  va_start(arguments, jvmti);
  const jint version = va_arg(arguments, jint);
  const jint most = va_arg(arguments, jint);
  auto* buffer = va_arg(arguments, MemoryCategory*);
  auto* written = va_arg(arguments, jint*);
  auto* total = va_arg(arguments, jint*);
  va_end(arguments);
  if (version != 1) return JVMTI_ERROR_UNSUPPORTED_VERSION;
  std::fill_n(buffer, most, MemoryCategory{});
  *total = static_cast<jint>(state->categories.size());
  *written = std::min(most, *total);
  std::copy_n(state->categories.begin(), *written, buffer);
  return *written < *total ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_NONE;
}

/// Memory that the caller must give back with Deallocate.
template <typename T>
T* Lend(jvmtiEnv* jvmti, const std::vector<T>& values) {
  unsigned char* memory = nullptr;
  jvmti->Allocate(static_cast<jlong>(values.size() * sizeof(T)), &memory);
  return static_cast<T*>(std::memcpy(memory, values.data(), values.size() * sizeof(T)));
}

template <typename Info>
Info Describe(jvmtiEnv* jvmti, const char* id) {
  const auto text = [&] { return Lend(jvmti, std::vector(id, id + std::strlen(id) + 1)); };
  return {
      .id = text(),
      .short_description = text(),
      .param_count = 1,
      .params = Lend<jvmtiParamInfo>(jvmti, {{.name = text(), .kind = JVMTI_KIND_IN, .base_type = JVMTI_TYPE_JINT}})};
}

/// Puts the extensions into a function table that has Allocate.
inline void Install(jvmtiInterface_1_& table, State& into) {
  state = &into;
  table.GetExtensionFunctions = [](jvmtiEnv* jvmti, jint* count, jvmtiExtensionFunctionInfo** all) {
    std::vector functions = {Describe<jvmtiExtensionFunctionInfo>(jvmti, "com.ibm.GetMemoryCategories"),
                             Describe<jvmtiExtensionFunctionInfo>(jvmti, "com.ibm.RegisterVerboseGCSubscriber")};
    functions[0].func = GetMemoryCategories;
    functions[1].func = RegisterVerboseGcSubscriber;
    functions[1].error_count = 1;
    functions[1].errors = Lend<jvmtiError>(jvmti, {JVMTI_ERROR_NULL_POINTER});
    *count = static_cast<jint>(functions.size());
    *all = Lend(jvmti, functions);
    return JVMTI_ERROR_NONE;
  };
  table.GetExtensionEvents = [](jvmtiEnv* jvmti, jint* count, jvmtiExtensionEventInfo** all) {
    std::vector<jvmtiExtensionEventInfo> events;
    *count = 0;
    for (const char* id : kEventIds) {
      events.push_back(Describe<jvmtiExtensionEventInfo>(jvmti, id));
      events.back().extension_event_index = kFirstEvent + (*count)++;
    }
    *all = Lend(jvmti, events);
    return JVMTI_ERROR_NONE;
  };
  table.SetExtensionEventCallback = [](jvmtiEnv* /*jvmti*/, jint index, jvmtiExtensionEvent callback) {
    const auto event = static_cast<std::size_t>(index - kFirstEvent);
    if (event >= kEventIds.size()) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    state->callbacks[event] = callback;
    return JVMTI_ERROR_NONE;
  };
}

}  // namespace jvm_exporter::test::fake_openj9
