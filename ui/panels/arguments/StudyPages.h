#pragma once

#include <QWidget>

namespace kernelpad {

class AppState;

/// How Profile and Tune measure, and what the kernel is compared with.
class MeasurePage : public QWidget
{
    Q_OBJECT

public:
    explicit MeasurePage(AppState &state, QWidget *parent = nullptr);
};

/// The space that Tune searches.
class SweepPage : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPage(AppState &state, QWidget *parent = nullptr);
};

} // namespace kernelpad
