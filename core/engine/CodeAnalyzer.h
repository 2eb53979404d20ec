#pragma once

#include "core/engine/Results.h"
#include "core/model/CodeFacts.h"

#include <QObject>

namespace kernelpad {

/// Asks `kernelpad-analyzer` the editor's questions, off the calling thread. No call waits.
///
/// A question supersedes the earlier one, whose answer is dropped. Reviews and other questions have a process each, so
/// neither supersedes or delays the other. A process that crashes or hangs is replaced at the next question.
class CodeAnalyzer : public QObject
{
    Q_OBJECT

public:
    struct Subject
    {
        Project project;
        DeviceInfo device;
        /// The device's known macros. Any other macro that the source tests is judged by what the device lists.
        DeviceMacros macros;
    };
    /// The answer is empty unless the outcome is good.
    using Listener = std::function<void(const Outcome &, const CodeAnswer &)>;

    explicit CodeAnalyzer(QObject *parent = nullptr);
    /// The analyzer must answer within the given number of seconds.
    CodeAnalyzer(const std::filesystem::path &program, double seconds, QObject *parent = nullptr);
    ~CodeAnalyzer() override;

    /// In the question and the answer, the source is the file without a name, and headers have their canonical paths.
    /// `listener` is called on this object's thread, never from inside this call.
    void ask(Subject subject, const CodeQuestion &question, Listener listener);
    /// Drops the answers that are on their way.
    void forget();

private:
    class Helper;

    std::unique_ptr<Helper> m_reviews;
    std::unique_ptr<Helper> m_questions;
};

} // namespace kernelpad
