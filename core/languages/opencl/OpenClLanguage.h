#pragma once

#include "core/languages/Language.h"

namespace kernelpad {

const Language &openClLanguage();

} // namespace kernelpad
