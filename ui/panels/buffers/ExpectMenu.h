#pragma once

#include <QMenu>

#include <filesystem>
#include <map>

namespace kernelpad {

class AppState;

/// The expectations that come from elsewhere: this run's output, a file, another kernel or another device.
class ExpectMenu : public QMenu
{
    Q_OBJECT

public:
    ExpectMenu(AppState &state, QWidget *parent);

    void setArgument(const std::string &name);
    /// Empty for none.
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
    std::map<std::filesystem::path, std::string> m_pinsUnderWay; ///< With their arguments' names.
};

} // namespace kernelpad
