#pragma once

#include "core/base/System.h"

#include <nlohmann/json.hpp>

#include <stop_token>

namespace kernelpad {

/// The user's interpreter, running `kernelpad-python.py`. It is killed with all its children when this object goes.
///
/// A message is a line of JSON. If it has `arrays: [[name, size]]`, the bytes of those `.npy` files follow.
class PythonProcess
{
public:
    struct Message // NOLINT(bugprone-exception-escape): an empty JSON value is made without throwing
    {
        nlohmann::json head;
        std::map<std::string, std::string> arrays;
    };

    explicit PythonProcess(const std::string &interpreter);
    PythonProcess(const PythonProcess &) = delete;
    PythonProcess &operator=(const PythonProcess &) = delete;
    ~PythonProcess();

    /// Waits for the reply. If this throws, the process is of no further use.
    Message ask(Message request, const std::stop_token &stop);
    /// The end of what Python has printed since the last call of this.
    std::string takePrinted();

private:
    void send(std::string_view bytes, const std::stop_token &stop);
    void receiveMore(const std::stop_token &stop);
    void waitFor(short event, const std::stop_token &stop);
    bool readPrinted();
    [[noreturn]] void failWithEnd();
    int collect();

    std::string m_interpreter;
    int m_id = 0;
    Descriptor m_socket;
    Descriptor m_output;
    std::string m_received;
    std::string m_printed;
};

} // namespace kernelpad
