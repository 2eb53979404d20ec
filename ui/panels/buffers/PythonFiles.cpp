#include "ui/panels/buffers/PythonFiles.h"

#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "ui/panels/buffers/DataFiles.h"
#include "ui/widgets/Strings.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

namespace kernelpad {
namespace {

constexpr std::string_view pythonKeywords = "and as assert async await class def del elif except finally from global "
                                            "import in is lambda nonlocal not or pass raise try with yield";

struct PythonTexts
{
    Q_DECLARE_TR_FUNCTIONS(PythonFiles)

public:
    static QString title() { return tr("Choose a Python file, or name a new one"); }
    static QString functionLabel() { return tr("The function"); }
    static QString choose() { return tr("&Choose"); }
    static QString filter() { return tr("Python (*.py)"); }
};

/// A reference takes every argument that has a value. An input takes only the numbers, which other arrays may follow.
std::string starterOf(PythonUse use, const std::string &buffer, const KernelInfo &kernel)
{
    const bool isReference = use == PythonUse::Expectation;
    std::vector<std::string> parameters;
    for (const ArgumentInfo &argument : kernel.arguments) {
        if ((argument.isValue() || (isReference && argument.holdsData())) && !isOneOf(argument.name, pythonKeywords))
            parameters.push_back(argument.name);
    }
    return format("import numpy as np\n\n\ndef {}_{}({}):\n    \"\"\"Returns what {} {}.\"\"\"\n    raise "
                  "NotImplementedError(\"write this function\")\n",
                  isReference ? "expected" : "make", buffer, join(parameters, ", "), buffer,
                  isReference ? "should hold after the run" : "holds before the run");
}

QStringList functionsIn(const std::filesystem::path &file)
{
    static const QRegularExpression definition(QStringLiteral(R"(^def\s+(\w+))"), QRegularExpression::MultilineOption);
    QStringList names;
    for (const QRegularExpressionMatch &match :
         definition.globalMatch(qString(TextFile::read(file, maxSourceBytes).text)))
        names += match.captured(1);
    if (names.isEmpty())
        fail(Status::BadInput, "{} defines no function", file.filename().string());
    return names;
}

} // namespace

std::string askForPythonFunction(PythonUse use, const std::string &buffer, const KernelInfo &kernel,
                                 const Project &project, QWidget *parent)
{
    QFileDialog dialog(parent, PythonTexts::title(),
                       qPath(project.folder() / (use == PythonUse::Input ? "inputs.py" : "reference.py")),
                       PythonTexts::filter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.setLabelText(QFileDialog::Accept, PythonTexts::choose());
    dialog.setDefaultSuffix(QStringLiteral("py"));
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const std::filesystem::path file = toPath(dialog.selectedFiles().value(0));
    QStringList functions;
    const Outcome outcome = attempt([&] {
        if (std::error_code error; !std::filesystem::exists(file, error))
            writeFile(file, starterOf(use, buffer, kernel));
        functions = functionsIn(file);
    });
    if (!outcome.ok()) {
        QMessageBox box(QMessageBox::Warning, QStringLiteral("Kernelpad"), sentence(outcome.message), QMessageBox::Ok,
                        parent);
        box.setTextFormat(Qt::PlainText);
        box.exec();
        return {};
    }
    const std::string function = askForPart(PythonTexts::functionLabel(), functions, parent);
    return function.empty() ? "" : format("python:{}:{}", fileValue(file, project).substr(1), function);
}

} // namespace kernelpad
