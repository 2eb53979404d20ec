#include "core/ipc/HelperCommand.h"

#include "core/base/Outcome.h"

namespace kernelpad::protocol {

HelperCommand HelperCommand::through(const std::string &words) const
{
    HelperCommand far = *this;
    far.program = program.filename();
    far.launcher = words;
    far.inheritsVariables = true;
    far.wrapper = within(i18n("the launcher"), [&] { return splitWords(words); });
    if (far.wrapper.empty())
        fail(Status::BadInput, "a launcher is a command, such as ssh gpu-box");
    return far;
}

} // namespace kernelpad::protocol
