#pragma once

#include <QComboBox>

namespace kernelpad {

class MeasurementStore;

/// Chooses between the device and a GPU that is not here. All pickers show the same choice.
class TargetPicker : public QComboBox
{
    Q_OBJECT

public:
    TargetPicker(const QString &name, MeasurementStore &measurements, QWidget *parent = nullptr);
};

} // namespace kernelpad
