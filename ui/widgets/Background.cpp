#include "ui/widgets/Background.h"

#include "core/base/Outcome.h"

namespace kernelpad {
namespace {

/// A few milliseconds' work.
constexpr std::uint64_t fewValues = 1 << 20;

} // namespace

void Background::run(std::uint64_t values, Work work)
{
    cancel();
    if (values <= fewValues) {
        work({})();
        return;
    }
    if (!m_lane)
        m_lane.emplace();
    m_isBusy = true;
    m_lane->submit([this, serial = m_latest, work = std::move(work)](const std::stop_token &stop) {
        std::function<void()> finish;
        attempt([&] {
            throwIfStopped(stop);
            finish = work(stop);
        });
        const auto deliver = [this, serial, finish] {
            if (serial != m_latest)
                return;
            m_isBusy = false;
            if (finish)
                finish();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

void Background::cancel()
{
    ++m_latest;
    if (std::exchange(m_isBusy, false))
        m_lane->cancel();
}

} // namespace kernelpad
