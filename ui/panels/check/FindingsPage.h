#pragma once

#include "ui/panels/check/InspectorPage.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace kernelpad {

/// Shows the check's coverage, and a card for each finding with buttons that go to its line and replay its work-items.
class FindingsPage : public InspectorPage
{
    Q_OBJECT

public:
    explicit FindingsPage(Inspector &inspector, QWidget *parent = nullptr);

private:
    void refresh() override;
    void showCoverage();
    QWidget *makeCard(const Finding &finding);
    QWidget *makeCleanCard() const;

    QLabel *m_coverage;
    QPushButton *m_everyGroup;
    QPushButton *m_raiseCap;
    QBoxLayout *m_cards;
    bool m_isKnownToFail = false;
    bool m_isInDoubt = false;
    bool m_canReplay = false; ///< Whether a replay was possible when the cards' buttons were made.
    /// The number of findings shown while a check is running; otherwise SIZE_MAX.
    std::size_t m_runningCount = SIZE_MAX;
};

} // namespace kernelpad
