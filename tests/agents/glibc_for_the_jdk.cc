// No JDK for musl is packaged, so tests run one for glibc under musl's loader. This has what that JDK lacks there, and
// nothing that the agent asks for. It is preloaded under the name of glibc's loader, which the JDK's libraries need.

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#define EXPORTED_AS(name) __asm__(name) __attribute__((visibility("default")))

int PageSize() EXPORTED_AS("__getpagesize");
int PageSize() { return static_cast<int>(sysconf(_SC_PAGESIZE)); }

void* Find(void* bytes, int byte) EXPORTED_AS("__rawmemchr");
void* Find(void* bytes, int byte) { return strchr(static_cast<char*>(bytes), byte); }

void* NewCpuSet(std::size_t count) EXPORTED_AS("__sched_cpualloc");
void* NewCpuSet(std::size_t count) { return calloc(1, CPU_ALLOC_SIZE(count)); }

void FreeCpuSet(void* set) EXPORTED_AS("__sched_cpufree");
void FreeCpuSet(void* set) { free(set); }

char* Duplicate(const char* text) EXPORTED_AS("__strdup");
char* Duplicate(const char* text) { return strdup(text); }

char* Token(char* text, const char* separators, char** rest) EXPORTED_AS("__strtok_r");
char* Token(char* text, const char* separators, char** rest) { return strtok_r(text, separators, rest); }

void* VersionedSymbol(void* library, const char* name, const char* version) EXPORTED_AS("dlvsym");
void* VersionedSymbol(void* library, const char* name, const char* /*version*/) { return dlsym(library, name); }

int Trim(std::size_t pad) EXPORTED_AS("malloc_trim");
int Trim(std::size_t /*pad*/) { return 0; }

// For GCC's runtime libraries. The first is never called, and the others are in versions that musl does not look at.
void FormatTime() EXPORTED_AS("__strftime_l");
void FormatTime() { abort(); }

void IdentifyCpu() EXPORTED_AS("__cpu_indicator_init");
void IdentifyCpu() {}

int cpu_model[4] EXPORTED_AS("__cpu_model");
