// Makes the JVM look like one that the exporter does not know, by editing the description that it gives of itself.
// "rename=PATTERN" takes the names from the fields that match, as in "*Space::_top"; "shift=PATTERN" moves them a word,
// and "wild=PATTERN" to where there is no memory.

#include <dlfcn.h>
#include <fnmatch.h>
#include <jvmti.h>

#include <cstdint>
#include <string>
#include <string_view>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* /*vm*/, char* argument, void* /*reserved*/) {
  const auto constant = [](const std::string& name) {
    return *static_cast<std::uintptr_t*>(dlsym(RTLD_DEFAULT, ("gHotSpotVMStruct" + name).c_str()));
  };
  const std::string_view order = argument;
  const std::string pattern(order.substr(order.find('=') + 1));
  int edits = 0;
  for (std::uintptr_t entry = constant("s");; entry += constant("EntryArrayStride")) {
    const char* type = *reinterpret_cast<const char**>(entry + constant("EntryTypeNameOffset"));
    if (type == nullptr) break;
    const char*& field = *reinterpret_cast<const char**>(entry + constant("EntryFieldNameOffset"));
    if (fnmatch(pattern.c_str(), (std::string(type) + "::" + field).c_str(), 0) != 0) continue;
    if (order.starts_with("rename=")) {
      field = "_renamed";
    } else {
      const std::uintptr_t distance = order.starts_with("wild=") ? std::uintptr_t{1} << 60 : sizeof(void*);
      *reinterpret_cast<std::uintptr_t*>(entry + constant("EntryOffsetOffset")) += distance;
      *reinterpret_cast<std::uintptr_t*>(entry + constant("EntryAddressOffset")) += distance;
    }
    ++edits;
  }
  return edits > 0 ? JNI_OK : JNI_ERR;
}
