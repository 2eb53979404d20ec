#include "ui/state/SignatureFollower.h"

#include "ui/state/Document.h"

namespace kernelpad {

void SignatureFollower::reset(const std::string &source)
{
    m_migration = {};
    m_source = source;
}

void SignatureFollower::follow(const std::string &source, const Signatures &program)
{
    // A signature that a define has changed needs no migration, which would also cut off Redo.
    if (m_document.setup().script() || std::exchange(m_source, source) == source) {
        remember(program);
        return;
    }
    m_document.edit(Document::tr("the values for the changed kernel"),
                    [&](Setup &setup) { setup = m_migration.follow(setup, m_document.example(), program); });
}

void SignatureFollower::remember(const Signatures &program)
{
    if (!m_document.setup().script())
        m_migration.remember(m_document.setup(), program);
}

} // namespace kernelpad
