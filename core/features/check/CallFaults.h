#pragma once

#include "core/model/Trace.h"

// The messages for an operation or a built-in function that gets invalid operands. `who` is the work-item's name.
namespace kernelpad {

struct FaultWords
{
    std::string message;
    std::string fix;
};

FaultWords wordsOfImageUse(const Incident &incident, const std::string &who, const std::string &image);
/// The incident must be one of the warnings.
FaultWords wordsOfArithmetic(const Incident &incident, const std::string &who);

} // namespace kernelpad
