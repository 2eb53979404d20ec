#pragma once

#include <QWidget>

#include <filesystem>

class QComboBox;
class QLabel;
class QPushButton;

namespace kernelpad {

class LineLabel;
class RowTable;

/// The labs of the course and any others that the student has begun, with the progress in each.
class CoursePage : public QWidget
{
    Q_OBJECT

public:
    explicit CoursePage(QWidget *parent = nullptr);

    /// Reads the folders again, and chooses the first lab that is not done.
    void refresh();

signals:
    void labChosen(const std::filesystem::path &folder);
    void otherLabWanted();

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Entry
    {
        std::filesystem::path folder;
        QString description;
        bool isBegun = false;
    };

    void showChoice();
    void openChosen();

    LineLabel *m_summary;
    QComboBox *m_language;
    RowTable *m_labs;
    QLabel *m_description;
    QPushButton *m_open;
    LineLabel *m_home;
    std::vector<Entry> m_entries;
};

} // namespace kernelpad
