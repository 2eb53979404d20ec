#pragma once

#include "core/model/Buffer.h"

#include <QObject>

namespace kernelpad {

class Banner;
class BufferViews;
class SaveButton;
class AppState;

/// Saves what the views show to a file, either through a dialog or when the user drags the Save button.
class BufferSaver : public QObject
{
    Q_OBJECT

public:
    /// If something cannot be saved, the reason is shown on `banner`.
    BufferSaver(AppState &state, BufferViews &views, Banner &banner, SaveButton &button);

    /// Sets the name of the shown buffer, which saved files are named after.
    void setName(std::string name) { m_name = std::move(name); }
    /// `side` is for the dialog's title, such as "After".
    void saveAs(const QString &side);
    void savePictureAs();

private:
    const Buffer *bufferToSave();
    std::string fileNameToSave() const;
    void dragOut();

    AppState &m_state;
    BufferViews &m_views;
    Banner &m_banner;
    SaveButton &m_button;
    std::string m_name;
};

} // namespace kernelpad
