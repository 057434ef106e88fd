#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

/// One thread's java/Reader.java. The first to be made defines the classes, in the boot loader. Each method throws
/// JavaError if Java does, and otherwise replaces `out` with records for a Wire.
class JavaReader {
 public:
  /// `signals` is two ints that outlive it: the slot of the bean in hand, and whether to stop.
  JavaReader(Jni& jni, void* signals);

  /// Forgets all beans, for every reader, and stops listening to the server.
  void Close();

  /// Looks for changes, or goes on telling of those found. Returns whether it has told of all.
  bool Discover(const std::string& queries, bool goes_on, std::u16string& out);

  /// Each entry of the plan is a slot, an edition, whether to check that, and a count of requests that follow.
  void Visit(std::span<const std::int32_t> plan, std::u16string& out);

 private:
  void CopyOut(std::u16string& out);
  jobject Field(jobject object, const char* name, const char* signature);

  Jni& jni_;
  GlobalRef reader_;
};

}  // namespace jvm_exporter
