#pragma once

#include <QWidget>

namespace kernelpad {

class Workbench;

/// How Profile and Tune measure, and what the kernel is compared with.
class MeasurePage : public QWidget
{
    Q_OBJECT

public:
    explicit MeasurePage(Workbench &workbench, QWidget *parent = nullptr);
};

/// The space that Tune searches.
class SweepPage : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPage(Workbench &workbench, QWidget *parent = nullptr);
};

} // namespace kernelpad
