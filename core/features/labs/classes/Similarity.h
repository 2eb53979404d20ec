#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// Groups the answers that share most of their own code, whatever their names, comments and layout. Code of the lab's
/// starter or solution is nobody's own, and neither is what a large part of the class has.
std::vector<SimilarAnswers> findSimilar(const Gradebook &gradebook, const std::stop_token &stop);

} // namespace kernelpad
