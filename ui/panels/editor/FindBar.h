#pragma once

#include <QPointer>
#include <QWidget>

class QCheckBox;
class QLineEdit;
class QsciScintilla;

namespace kernelpad {

class LineLabel;

/// Find and replace, under the editor.
class FindBar : public QWidget
{
    Q_OBJECT

public:
    explicit FindBar(QWidget *parent = nullptr);

    void setEditor(QsciScintilla *editor);
    void open(bool withReplace);
    /// Wraps around at either end.
    void findNext(bool backwards = false);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Match
    {
        long start;
        long end;
    };

    std::vector<Match> matches() const;
    void selectFrom(long position, bool backwards);
    void replace(const Match &match);
    void replaceCurrent();
    void replaceAll();

    QPointer<QsciScintilla> m_editor;
    QLineEdit *m_find;
    QLineEdit *m_replacement;
    QCheckBox *m_matchCase;
    QCheckBox *m_wholeWords;
    LineLabel *m_count;
    QWidget *m_replaceRow;
};

} // namespace kernelpad
