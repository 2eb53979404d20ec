#pragma once

#include <QTextBrowser>

namespace kernelpad {

class AppState;

/// The chosen device's limits and extensions in plain words, and the platforms that have no device.
class DevicePage : public QTextBrowser
{
    Q_OBJECT

public:
    explicit DevicePage(AppState &state, QWidget *parent = nullptr);

protected:
    void changeEvent(QEvent *event) override;

private:
    void refresh();

    AppState &m_state;
};

} // namespace kernelpad
