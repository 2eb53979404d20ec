#pragma once

#include "ui/panels/check/InspectorPage.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace kernelpad {

/// What was covered, and a card for each finding that leads to its line and into its work-items.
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
    bool m_canReplay = false;              ///< As the cards' buttons were made.
    std::size_t m_runningCount = SIZE_MAX; ///< Of the findings on show, if they are those of a check under way.
};

} // namespace kernelpad
