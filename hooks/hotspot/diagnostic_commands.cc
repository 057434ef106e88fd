#include "hooks/hotspot/diagnostic_commands.h"

#include <link.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "hooks/hotspot/hotspot.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

struct Layout {
  jint version;
  /// The slot of ExecuteDiagnosticCommand.
  std::size_t execute;
};
constexpr Layout kLayouts[] = {{0x20040000, 39}, {0x20030000, 38}, {0x20020000, 37}, {0x20010000, 39}};

constexpr std::size_t kGetVersionSlot = 2;
/// Every version ends in GetDiagnosticCommands, two that describe commands, ExecuteDiagnosticCommand, and one more.
constexpr std::size_t kTailSize = 5, kExecuteInTail = 3;

using Tail = std::span<void* const, kTailSize>;

Tail FindTail(void* get_management, JNIEnv* env) {
  for (const Layout& layout : kLayouts) {
    if (get_management == nullptr) break;
    void* const* table = reinterpret_cast<void* const* (*)(jint)>(get_management)(layout.version);
    if (table == nullptr) continue;
    const jint version = reinterpret_cast<jint (*)(JNIEnv*)>(table[kGetVersionSlot])(env);
    // The low half of a version counts revisions that moved nothing.
    if (version >> 16 == layout.version >> 16) return Tail(table + layout.execute - kExecuteInTail, kTailSize);
  }
  throw std::runtime_error("this JVM's management interface is of an unknown version, so diagnostic commands are off");
}

/// Whether `address` is machine code of the same library as `known_code`.
bool IsCodeBeside(const void* address, const void* known_code) {
  std::uintptr_t both[] = {reinterpret_cast<std::uintptr_t>(address), reinterpret_cast<std::uintptr_t>(known_code)};
  const auto holds_both = [](dl_phdr_info* library, std::size_t /*size*/, void* addresses) -> int {
    return std::ranges::all_of(std::span(static_cast<std::uintptr_t*>(addresses), 2), [&](std::uintptr_t code) {
      return std::ranges::any_of(std::span(library->dlpi_phdr, library->dlpi_phnum), [&](const auto& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 &&
               code - library->dlpi_addr - segment.p_vaddr < segment.p_memsz;
      });
    });
  };
  return dl_iterate_phdr(holds_both, both) != 0;
}

/// Calls a slot that may hold any function of the table's last ten. Given nulls, each of those returns an array or
/// throws a NullPointerException, but for the very last, which is out of reach while the slot after is still code.
jobject Probe(void* slot, JNIEnv* env, jstring first = nullptr) {
  return reinterpret_cast<jobject (*)(JNIEnv*, jstring, void*, void*, void*, void*)>(slot)(env, first, {}, {}, {}, {});
}

/// Takes the pending exception, if any, and returns its message. Running out of heap says nothing of the table.
std::optional<std::string> TakeException(Jni& jni) {
  jthrowable exception = jni.env()->ExceptionOccurred();
  if (exception == nullptr) return std::nullopt;
  jni.env()->ExceptionClear();
  if (jni.env()->IsInstanceOf(exception, jni.Class("java/lang/OutOfMemoryError")) == JNI_TRUE) {
    throw JavaError("java.lang.OutOfMemoryError");
  }
  return jni.Text(jni.Call<jstring>(exception, "getMessage", "()Ljava/lang/String;"));
}

/// Empty unless `slot` is GetDiagnosticCommands.
std::vector<std::string> ListCommands(void* slot, Jni& jni) {
  JNIEnv* env = jni.env();
  auto* names = static_cast<jobjectArray>(Probe(slot, env));
  if (TakeException(jni) || names == nullptr) return {};
  if (env->IsInstanceOf(names, jni.Class("[Ljava/lang/String;")) != JNI_TRUE) return {};
  std::vector<std::string> commands;
  for (jsize i = 0; i < env->GetArrayLength(names); ++i) {
    const LocalFrame frame(jni, 1);
    commands.push_back(jni.Text(jni.Checked<jstring>([&] { return env->GetObjectArrayElement(names, i); })));
  }
  return commands;
}

/// Two functions object to a null command line in these words. Only the right one accepts an empty line.
bool RunsCommands(void* slot, Jni& jni) {
  Probe(slot, jni.env());
  if (TakeException(jni) != "Command line cannot be null.") return false;
  Probe(slot, jni.env(), jni.Checked<jstring>([&] { return jni.env()->NewStringUTF(""); }));
  return !TakeException(jni);
}

}  // namespace

// An update release can move slots and keep its version, and a wrong call with real arguments crashes the JVM. So the
// slot has to identify itself first, each step making the next one safe.
DiagnosticCommands::DiagnosticCommands(const JvmContext& context) : jni_(context.jni) {
  if (context.metrics.heap().freeing() == Freeing::kNever) {
    throw std::runtime_error("diagnostic commands take Java heap, which Epsilon never frees");
  }
  const auto require = [](bool as_expected) {
    if (as_expected) return;
    throw std::runtime_error("this JVM's management interface has an unknown layout, so diagnostic commands are off");
  };
  const LocalFrame frame(jni_);
  void* get_management = context.hotspot->Symbol("JVM_GetManagement");
  const Tail tail = FindTail(get_management, jni_.env());
  require(std::ranges::all_of(tail, [&](void* slot) { return IsCodeBeside(slot, get_management); }));
  commands_ = ListCommands(tail.front(), jni_);
  require(Has("VM.version"));
  require(RunsCommands(tail[kExecuteInTail], jni_));
  execute_ = reinterpret_cast<decltype(execute_)>(tail[kExecuteInTail]);
}

bool DiagnosticCommands::Has(std::string_view command) const { return std::ranges::count(commands_, command) > 0; }

std::string DiagnosticCommands::Run(const char* command_line) const {
  const LocalFrame frame(jni_);
  auto* line = jni_.Checked<jstring>([&] { return jni_.env()->NewStringUTF(command_line); });
  return jni_.Text(jni_.Checked<jstring>([&] { return execute_(jni_.env(), line); }));
}

}  // namespace jvm_exporter
