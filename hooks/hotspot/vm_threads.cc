#include "hooks/hotspot/vm_threads.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "hooks/hotspot/vm_operation.h"
#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

/// JavaThreadState, which is the same on every JDK.
constexpr std::int32_t kInVm = 6;
constexpr std::int32_t kInJava = 8;
constexpr std::size_t kMostThreads = 1 << 18;
constexpr std::size_t kMostStragglers = 16;

std::string TaskFile(std::int64_t id, const std::string& name) {
  return ReadKernelFile(ProcessPath{} / ("task/" + std::to_string(id) + "/" + name)).value_or("");
}

}  // namespace

VmThreads::VmThreads(const VmStructs& structs)
    : structs_(structs),
      code_(structs),
      state_(Locate(structs, "JavaThread::_thread_state")),
      poll_(Locate(structs, "JavaThread::_saved_exception_pc")),
      os_thread_(Locate(structs, "JavaThread::_osthread|Thread::_osthread")),
      id_(Locate(structs, "OSThread::_thread_id")) {}

std::vector<std::uintptr_t> VmThreads::All() const {
  std::vector<std::uintptr_t> all;
  if (const std::optional<VmField> newest = structs_.Field("Threads::_thread_list")) {
    const std::uintptr_t next = Locate(structs_, "JavaThread::_next");
    for (auto thread = Peek(newest->location); thread != 0 && all.size() < kMostThreads; thread = Peek(thread + next)) {
      all.push_back(thread);
    }
    std::ranges::reverse(all);
    return all;
  }
  const std::uintptr_t list = Peek(Locate(structs_, "ThreadsSMRSupport::_java_thread_list"));
  all.resize(std::min<std::size_t>(Peek<std::uint32_t>(list + Locate(structs_, "ThreadsList::_length")), kMostThreads));
  if (!CopyFrom(Peek(list + Locate(structs_, "ThreadsList::_threads")), std::as_writable_bytes(std::span(all)))) {
    throw Unreadable("the list of threads has changed");
  }
  return all;
}

pid_t VmThreads::IdOf(std::uintptr_t thread) const { return Peek<pid_t>(Peek(thread + os_thread_) + id_); }

std::vector<VmThreads::Straggler> VmThreads::Stragglers() const {
  std::vector<Straggler> found;
  const std::vector<std::uintptr_t> all = All();
  for (const std::uintptr_t thread : all) {
    const auto state = Peek<std::int32_t>(thread + state_);
    if (state != kInJava && state != kInVm) continue;
    const pid_t id = IdOf(thread);
    const std::string stat = TaskFile(id, "stat");
    const std::size_t open = stat.find('('), close = stat.rfind(") ");
    if (open == std::string::npos || close == std::string::npos) continue;
    // On JDK 8 and 11 a thread that sleeps on one of the JVM's locks can seem to be in the JVM.
    const char kernel_state = stat[close + 2];
    if (kernel_state != 'R' && kernel_state != 'D') continue;
    // The launcher's thread keeps the name of the program.
    std::string name = stat.substr(open + 1, close - open - 1);
    if (thread == all.front() && name == Trim(RequireKernelFile(ProcessPath{} / "comm"))) name = "main";
    found.push_back({thread, id, std::move(name), state == kInJava, kernel_state == 'D', Peek(thread + poll_)});
    if (found.size() == kMostStragglers) break;
  }
  return found;
}

bool VmThreads::IsAsItWas(const Straggler& thread) const {
  return Peek<std::int32_t>(thread.address + state_) == (thread.in_java ? kInJava : kInVm);
}

std::optional<Frame> VmThreads::LastMethod(const Straggler& thread) const {
  const std::uintptr_t anchor = thread.address + Locate(structs_, "JavaThread::_anchor");
  const std::uintptr_t sp = Peek(anchor + Locate(structs_, "JavaFrameAnchor::_last_Java_sp"));
  if (sp == 0) return std::nullopt;
  return code_.MethodOfFrame(sp, Peek(anchor + Locate(structs_, "JavaFrameAnchor::_last_Java_pc")));
}

std::optional<Frame> VmThreads::MethodOfStop(const Straggler& thread) const {
  const std::uintptr_t poll = Peek(thread.address + poll_);
  return poll != thread.last_poll && IdOf(thread.address) == thread.id ? code_.MethodAt(poll) : std::nullopt;
}

bool PendingOperation::FindStack() {
  // The VM thread is among the first, after the collector's workers.
  constexpr int kMostAsked = 512;
  constexpr int kMostTries = 50;
  int asked = 0;
  std::string call;
  ForEachNumberIn(ProcessPath{} / "task", [&](std::int64_t id) {
    if (!call.empty() || ++asked > kMostAsked || Trim(TaskFile(id, "comm")) != "VM Thread") return;
    // In a stall it takes short naps, and on a busy machine it mostly waits for a processor between them.
    for (int tries = 0; (call = TaskFile(id, "syscall")).starts_with("running") && tries < kMostTries; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  // The number of the call, six arguments, the stack pointer and the program counter.
  const std::vector<std::string_view> words = Split(call);
  if (words.size() == 9) idle_at_ = std::strtoull(std::string(words[7]).c_str(), nullptr, 16);
  return idle_at_ != 0;
}

std::string PendingOperation::Name() const {
  constexpr std::uintptr_t kPage = 4096;
  if (idle_at_ == 0) return "";
  const std::uintptr_t bottom = idle_at_ / kPage * kPage - kPage;
  std::string stack, page(kPage, '\0');
  while (stack.size() < 4 * kPage && CopyFrom(bottom + stack.size(), std::as_writable_bytes(std::span(page))))
    stack += page;
  return ValidText(VmOperation::NameIn(stack).substr(0, 64));
}

}  // namespace jvm_exporter
