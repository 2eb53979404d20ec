#pragma once

#include <QWidget>

class QComboBox;

namespace kernelpad {

class AppState;

/// The combo boxes that choose the platform, the device and the kernel.
class DevicePicker : public QWidget
{
    Q_OBJECT

public:
    explicit DevicePicker(AppState &state, QWidget *parent = nullptr);

private:
    void showDevices();
    void showKernels();
    void chooseKernel(const QString &name);
    void askForInstance();

    AppState &m_state;
    QComboBox *m_platforms;
    QComboBox *m_devices;
    QComboBox *m_kernels;
};

} // namespace kernelpad
