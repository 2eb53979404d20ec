#pragma once

#include <QMenu>

#include <filesystem>
#include <map>

namespace kernelpad {

class AppState;

/// The menu that takes an expectation from this run's output, a file, Python, another kernel or another device.
class ExpectMenu : public QMenu
{
    Q_OBJECT

public:
    ExpectMenu(AppState &state, QWidget *parent);

    void setArgument(const std::string &name);
    /// Sets the named buffer's expectation. An empty `text` removes it.
    void setExpectation(const std::string &name, const std::string &text);

private:
    void pin();
    void listKernels();
    void listDevices();

    AppState &m_state;
    std::string m_name;
    QAction *m_pin;
    QMenu *m_kernels;
    QMenu *m_devices;
    /// The files of pinned outputs that are still being saved, each with its argument's name.
    std::map<std::filesystem::path, std::string> m_pinsUnderWay;
};

} // namespace kernelpad
