#pragma once

#include "ui/panels/measure/ChartPanel.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace kernelpad {

class LineLabel;

/// What limits the kernel, with a card for each piece of advice. While the page is in view, each Profile fills it.
class AdvicePanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit AdvicePanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override { return {}; }
    /// Profiles first, unless a target is chosen or the last profile still holds.
    void advise();

signals:
    void lineWanted(const kernelpad::SourceLine &line);
    void exampleWanted(const kernelpad::Project &example);

protected:
    void showEvent(QShowEvent *event) override;

private:
    bool hasFreshProfile() const;
    void followProfile();
    void showAdvice();
    void showStatus();
    QWidget *makeCard(const AdviceItem &item);

    LineLabel *m_headline;
    QPushButton *m_advise;
    QLabel *m_summary;
    QBoxLayout *m_cards = nullptr;
    QLabel *m_notes;
    bool m_isBehind = false; ///< A profile has begun since the last advice did.
};

} // namespace kernelpad
