#pragma once

#include "core/engine/Engine.h"

namespace kernelpad {

class Document;

/// Notices when much of the source changes at once, and gets its kernels from the analyzer, long before a driver has
/// built them. Typing changes too little to trigger this, so the argument table does not change while the user types.
class PasteWatcher : public QObject
{
    Q_OBJECT

public:
    PasteWatcher(const Document &document, Engine &engine);

    void describe(LaunchRequest request) { m_job = m_engine.describe(std::move(request)); }
    bool isBusy() const { return m_job != 0; }

signals:
    void pasted();
    /// The analyzer has described the kernels of the source as it is now.
    void described(const kernelpad::BuildResultPtr &result);

private:
    void onChanged();

    const Document &m_document;
    Engine &m_engine;
    std::string m_source;
    JobId m_job = 0;
};

} // namespace kernelpad
