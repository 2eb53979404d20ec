#include "core/project/PythonValue.h"

#include "core/base/Files.h"
#include "core/formats/NpyReader.h"

namespace kernelpad {
namespace {

/// The same failure, marked on a line of the function's file.
Error markedAt(Outcome outcome, const PythonFunction &function, int line)
{
    if (outcome.status == Status::BadInput && outcome.diagnostics.empty())
        outcome.diagnostics.push_back({.file = function.file, .line = line, .message = outcome.message});
    return Error(std::move(outcome));
}

} // namespace

PythonValue::PythonValue(const BufferValue &value, const Project &project, PythonFunctions *python,
                         std::vector<std::string> known)
    : m_function{canonicalPath(project.folder() / value.body), value.part}
    , m_python(python)
{
    if (!python)
        fail(Status::BadInput, "Python is not run here");
    const PythonFunctions::Signature signature = python->signatureOf(m_function);
    m_version = signature.version;
    m_line = signature.line;
    for (const auto &[name, hasDefault] : signature.parameters) {
        if (std::ranges::count(known, name) > 0) {
            m_names.insert(name);
        } else if (name == "seed") {
            m_seed = project.setup.seed;
        } else if (!hasDefault) {
            throw markedAt({Status::BadInput,
                            i18n("{}() takes '{}', which is none of the kernel's arguments, the parameters or the "
                                 "defines{}",
                                 m_function.name, name, suggestion(name, known))},
                           m_function, m_line);
        }
    }
}

LoadedData PythonValue::load(Scope &scope, DataRequest request) const
{
    std::map<std::string, Symbol> arguments;
    for (const std::string &name : m_names) {
        if (std::optional<Symbol> symbol = scope.find(name))
            arguments.emplace(name, std::move(*symbol));
    }
    if (m_seed)
        arguments.emplace("seed", Number(*m_seed));
    const auto result = m_python->call(m_function, arguments);

    LoadedData loaded;
    request.notesRounding = false; // NumPy computes in float64 unless it is told otherwise.
    const Outcome outcome = attempt([&] {
        const auto array = result->arrays.find(result->arrays.contains("") ? "" : request.usualArray);
        if (array == result->arrays.end()) {
            std::vector<std::string> keys;
            keys.reserve(result->arrays.size());
            for (const auto &[key, npy] : result->arrays)
                keys.push_back(key);
            fail(Status::BadInput, "{}() returned a dict without the key '{}'{}", m_function.name, request.usualArray,
                 keys.empty() ? "" : i18n("; it has ") + join(keys, ", "));
        }
        loaded = within(i18n("what {}() returned", m_function.name), [&] { return readNpy(array->second, request); });
    });
    if (!outcome.ok())
        throw markedAt(outcome, m_function, m_line);
    if (!result->printed.empty())
        loaded.addNote(i18n("{}() printed: {}", m_function.name, result->printed));
    return loaded;
}

} // namespace kernelpad
