#pragma once

#include "core/model/Trace.h"

// The words for an operation or a built-in function that is given what it cannot take. `who` is the work-item's name.
namespace kernelpad {

struct FaultWords
{
    std::string message;
    std::string fix;
};

FaultWords wordsOfImageUse(const Incident &incident, const std::string &who, const std::string &image);
/// For an incident that is a warning.
FaultWords wordsOfArithmetic(const Incident &incident, const std::string &who);

} // namespace kernelpad
