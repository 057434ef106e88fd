#pragma once

#include "hooks/patterns/code_points.h"
#include "hooks/patterns/cursor.h"

namespace jvm_exporter::patterns {

/// Reads what matches one character, other than `.`: a literal, an escape or a class.
CodePoints ParseCharacter(Cursor& cursor, bool ignore_case);

}  // namespace jvm_exporter::patterns
