#pragma once

#include "core/model/CodeFacts.h"

#include <QObject>

class QMenu;
class QToolButton;

namespace kernelpad {

class Document;
class EditorPane;
class LiveDiagnostics;

/// Moves the cursor to a definition or to an entry of the outline, and back to where it was.
class Navigator : public QObject
{
    Q_OBJECT

public:
    Navigator(Document &document, EditorPane &pane, LiveDiagnostics &liveDiagnostics, QObject *parent);

    /// On an `#include`, it opens the header.
    void goToDefinition();
    void goBack();
    bool canGoBack() const { return !m_trail.empty(); }
    void showOutline();

signals:
    void refused(const QString &reason);
    void moved();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    CodePlace cursor() const;
    void openInclude(const std::string &line);
    void fillOutline();
    void jump(const CodePlace &place);

    Document &m_document;
    EditorPane &m_pane;
    LiveDiagnostics &m_diagnostics;
    QMenu *m_outline;
    QToolButton *m_button;
    std::vector<CodePlace> m_trail;
};

} // namespace kernelpad
