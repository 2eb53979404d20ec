#pragma once

#include <QWidget>

namespace kernelpad {

class AppState;

/// The page that sets how Profile and Tune measure, and what the kernel is compared with.
class MeasurePage : public QWidget
{
    Q_OBJECT

public:
    explicit MeasurePage(AppState &state, QWidget *parent = nullptr);
};

/// The page that sets which configurations Tune searches.
class SweepPage : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPage(AppState &state, QWidget *parent = nullptr);
};

} // namespace kernelpad
