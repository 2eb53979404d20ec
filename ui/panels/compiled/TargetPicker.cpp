#include "ui/panels/compiled/TargetPicker.h"

#include "ui/state/MeasurementStore.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {

TargetPicker::TargetPicker(const QString &name, MeasurementStore &measurements, QWidget *parent)
    : QComboBox(parent)
{
    setObjectName(name);
    setAccessibleName(tr("Target"));
    setToolTip(tr("The hardware to answer for. A card that is not here is modelled, not measured"));
    addItem(tr("This device"), QString());
    for (const GpuModel &gpu : GpuModel::all())
        addItem(qString(format("{} ({})", gpu.target, split(gpu.card, ',').front())), qString(gpu.target));
    setMaxVisibleItems(count());
    connect(this, &QComboBox::activated, this,
            [this, &measurements] { measurements.setTarget(currentData().toString().toStdString()); });
    connect(&measurements, &MeasurementStore::targetChanged, this,
            [this, &measurements] { setCurrentIndex(findData(qString(measurements.target()))); });
}

} // namespace kernelpad
