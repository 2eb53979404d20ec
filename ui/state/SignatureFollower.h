#pragma once

#include "core/project/ArgumentMigration.h"

namespace kernelpad {

class Document;

/// Edits the document's values so that they go on suiting the kernel when its signature changes.
class SignatureFollower
{
public:
    explicit SignatureFollower(Document &document)
        : m_document(document)
    {}

    /// Starts afresh from a source whose values already suit it.
    void reset(const std::string &source);
    /// Adapts the values to the signatures in `program`, which holds the kernels of `source`.
    void follow(const std::string &source, const Signatures &program);
    /// Takes note of the values that the user has given for these kernels.
    void remember(const Signatures &program);

private:
    Document &m_document;
    ArgumentMigration m_migration;
    std::string m_source; ///< The source that the values were last adapted to.
};

} // namespace kernelpad
