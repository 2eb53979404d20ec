#pragma once

#include "core/base/Outcome.h"

#include <QWidget>

#include <filesystem>

class QBoxLayout;
class QLabel;

namespace kernelpad {

/// A message that stays beside its cause until it is dealt with, with a button for each remedy. Hidden when empty.
class Banner : public QWidget
{
    Q_OBJECT

public:
    struct Choice
    {
        QString label;
        std::function<void()> choose;
    };

    explicit Banner(const QString &name, QWidget *parent = nullptr);

    void say(Severity severity, const QString &message, const std::vector<Choice> &choices = {});
    /// Asks the desktop to open the file or the folder, and shows a warning if it cannot.
    void openOutside(const std::filesystem::path &path);
    /// Empty while hidden.
    QString message() const;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void addButton();

    Severity m_severity = Severity::Note;
    std::vector<Choice> m_choices;
    QLabel *m_label;
    QBoxLayout *m_buttons;
};

} // namespace kernelpad
