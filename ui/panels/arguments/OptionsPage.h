#pragma once

#include <QWidget>

namespace kernelpad {

class Document;

/// The build options, the defines, and the named numbers that values can use.
class OptionsPage : public QWidget
{
    Q_OBJECT

public:
    explicit OptionsPage(Document &document, QWidget *parent = nullptr);
};

} // namespace kernelpad
