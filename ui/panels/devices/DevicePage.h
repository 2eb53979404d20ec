#pragma once

#include <QTextBrowser>

namespace kernelpad {

class Workbench;

/// The chosen device's limits and extensions in plain words, and the platforms that have no device.
class DevicePage : public QTextBrowser
{
    Q_OBJECT

public:
    explicit DevicePage(Workbench &workbench, QWidget *parent = nullptr);

protected:
    void changeEvent(QEvent *event) override;

private:
    void refresh();

    Workbench &m_workbench;
};

} // namespace kernelpad
