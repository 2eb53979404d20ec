#pragma once

#include "ui/window/MainWindow.h"

namespace kernelpad {

/// The real window on a sum of two vectors and a term, and the same sum in a PyOpenCL script. Each term is new code to
/// the driver, whose cache starts empty.
class VectorSum
{
public:
    /// Returns once the workers are warm and Python's files are loaded.
    explicit VectorSum(const std::string &wantedDevice, bool isInCuda = false);

    void write(const QString &term) const;
    /// Throws unless the table then shows the sum with that term.
    void runAndPaint(int term);
    void runScript(int term) const;

    bool isCuda;
    MainWindow window;
    DeviceInfo device;
};

} // namespace kernelpad
