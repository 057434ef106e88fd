#include "hooks/hotspot/vm_operation.h"

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

namespace jvm_exporter {
namespace {

/// From the deepest line to the highest.
std::string NameAmong(std::initializer_list<std::string> lines) {
  std::string stack;
  for (const std::string& line : lines) stack += "\x7f\x01" + line + '\0';
  return std::string(VmOperation::NameIn(stack));
}

std::string First(const std::string& name) { return "Executing VM operation: " + name; }
std::string Coalesced(const std::string& name) { return "Executing coalesced safepoint VM operation: " + name; }

TEST(VmOperation, IsTheOneThatIsUnderWay) {
  EXPECT_EQ(NameAmong({First("G1CollectFull")}), "G1CollectFull");
  EXPECT_EQ(NameAmong({First("ThreadDump"), First("G1CollectFull")}), "G1CollectFull");
  EXPECT_EQ(NameAmong({First("G1CollectFull"), Coalesced("RevokeBias done")}), "G1CollectFull");
  EXPECT_EQ(NameAmong({First("RevokeBias"), Coalesced("CGC_Operation")}), "CGC_Operation");
  EXPECT_EQ(NameAmong({Coalesced("CGC_Operation"), First("RevokeBias")}), "CGC_Operation");
}

TEST(VmOperation, IsNoneWhenAllAreOver) {
  EXPECT_EQ(NameAmong({}), "");
  EXPECT_EQ(NameAmong({First("ThreadDump"), First("G1CollectFull done"), Coalesced("RevokeBias done")}), "");
}

}  // namespace
}  // namespace jvm_exporter
