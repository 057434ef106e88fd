// Stands in for libFuzzer in an ordinary build: gives each file of a corpus to its target once.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>

#include "tests/support/temp_dir.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

// NOLINTNEXTLINE(bugprone-exception-escape): an exception from the target is a failure, and so is a missing corpus.
int main(int /*argc*/, char** argv) {
  int inputs = 0;
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    std::cout << file.path().string() << '\n' << std::flush;
    const std::string input = jvm_exporter::test::ReadFile(file);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    ++inputs;
  }
  return inputs > 0 ? 0 : 1;
}
