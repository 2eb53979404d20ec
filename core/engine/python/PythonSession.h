#pragma once

#include "core/engine/python/PythonPolicy.h"
#include "core/project/Project.h"
#include "core/project/PythonFunctions.h"

#include <list>
#include <mutex>
#include <stop_token>

namespace kernelpad {

class PythonProcess;

/// Runs a project's Python functions, and remembers their results until the code or the inputs change. Threads may
/// share it.
class PythonSession
{
public:
    PythonSession();
    ~PythonSession();

    /// The functions as one plan sees them. All that it is given must outlive it.
    std::unique_ptr<PythonFunctions> functionsFor(const Project &project, const PythonPolicy &policy,
                                                  std::stop_token stop, std::function<void(std::string)> showWork);

private:
    class Functions;
    using ResultPtr = std::shared_ptr<const PythonFunctions::Result>;

    /// Starts afresh if the interpreter is another one, or a file that the code has read has changed.
    void forgetIfOutdated(const std::string &interpreter);
    void remember(std::string key, ResultPtr result);

    std::mutex m_mutex;
    std::unique_ptr<PythonProcess> m_process;
    std::filesystem::path m_processFolder; ///< Where the process has imported the user's own modules from.
    std::string m_interpreter;
    std::uint64_t m_generation = 0;
    std::map<std::filesystem::path, std::string> m_readFiles; ///< With their stamps.
    std::map<std::string, PythonFunctions::Signature> m_signatures;
    std::list<std::pair<std::string, ResultPtr>> m_results; ///< The latest comes first.
};

} // namespace kernelpad
