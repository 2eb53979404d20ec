#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/advise/Advice.h"

namespace kernelpad {

void adviseCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"advice", Json::array()}};
    const LaunchRequest request = openForTarget(flags, console, report);
    std::optional<AdvicePtr> given;
    console.execute(AdviseRequest{request, flags.target}, given, report);

    const Advice &advice = **given;
    report.keys.update(jsonOf(advice));
    if (advice.code)
        report.keys["facts"] = jsonOf(*advice.code).at("facts");
    for (int place = 0; const AdviceItem &item : advice.items)
        report.text += format("{}. {}:{}: {}, {} (an estimate)\n   {}\n   fix: {}\n   see: {} in the gallery\n",
                              ++place, item.where.file, item.where.line, item.ruleName(), item.gainText(), item.message,
                              item.fix, item.example);
    for (const std::string &note : advice.notes)
        report.text += format("note: {}\n", note);
    report.outcome.message = format("{}; {}", advice.headline(), advice.summary());
}

} // namespace kernelpad
