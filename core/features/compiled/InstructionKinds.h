#pragma once

#include "core/features/compiled/Listing.h"

namespace kernelpad {

/// Tells the kind and the lanes of an instruction from its text.
CodeLine classified(std::string_view instruction, CodeLanguage language);

} // namespace kernelpad
