#pragma once

#include <QWidget>

class QComboBox;

namespace kernelpad {

class Workbench;

/// The platform, the device and the kernel.
class DevicePicker : public QWidget
{
    Q_OBJECT

public:
    explicit DevicePicker(Workbench &workbench, QWidget *parent = nullptr);

private:
    void showDevices();
    void showKernels();

    Workbench &m_workbench;
    QComboBox *m_platforms;
    QComboBox *m_devices;
    QComboBox *m_kernels;
};

} // namespace kernelpad
