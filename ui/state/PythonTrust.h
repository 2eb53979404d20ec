#pragma once

#include "core/engine/python/PythonPolicy.h"

#include <QObject>

namespace kernelpad {

class Document;

/// Remembers which Python files the user has agreed to run. Naming a file in the window counts as that. A file that
/// comes with an opened project, a draft or a version of the history does not.
class PythonTrust : public QObject
{
    Q_OBJECT

public:
    explicit PythonTrust(const Document &document);

    PythonPolicy policy() const;
    static void trust(const std::filesystem::path &file);

private:
    void followSetup();

    const Document &m_document;
    std::set<std::filesystem::path> m_named; ///< Every file that the project has named since it was opened.
};

} // namespace kernelpad
