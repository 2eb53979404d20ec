#include "ui/state/AheadBuild.h"

namespace kernelpad {
namespace {

bool hasSameMacros(const LaunchRequest &request, const DeviceInfo &device, const Setup &setup)
{
    const Setup &own = request.project.setup;
    return request.device == device && own.options == setup.options && own.defines == setup.defines;
}

} // namespace

AheadBuild::AheadBuild(Engine &engine)
    : m_engine(engine)
{
    connect(&engine, &Engine::built, this, &AheadBuild::onBuilt);
    connect(&engine, &Engine::finished, this, [this](JobId job, const Outcome &outcome) {
        if (job == m_job) {
            m_job = 0;
            emit ended(outcome);
        }
    });
}

void AheadBuild::start(LaunchRequest request, bool isNews)
{
    m_asked = std::move(request);
    m_isUnclaimed = m_isUnclaimed || isNews;
    m_job = m_engine.build({.launch = m_asked, .wantsMacros = true});
}

void AheadBuild::stop()
{
    if (isBusy())
        m_engine.stop();
}

void AheadBuild::forget()
{
    m_job = 0;
    m_result = nullptr;
}

void AheadBuild::onBuilt(JobId job, const BuildResultPtr &build)
{
    if (job != m_job)
        return;
    if (!hasSameMacros(m_built, m_asked.device, m_asked.project.setup))
        m_macros.clear();
    m_macros.insert(build->macros.begin(), build->macros.end());
    m_isUnclaimed = m_isUnclaimed || !build->reused; // A header may have changed on the disk.
    m_built = m_asked;
    m_result = m_isUnclaimed ? build : nullptr;
    emit built();
}

DeviceMacros AheadBuild::macrosFor(const DeviceInfo &device, const Setup &setup) const
{
    return hasSameMacros(m_built, device, setup) ? m_macros : DeviceMacros();
}

BuildResultPtr AheadBuild::claim(const BuildResultPtr &build)
{
    m_result = nullptr;
    if (!std::exchange(m_isUnclaimed, false) || !build->reused)
        return build;
    auto fresh = std::make_shared<BuildResult>(*build);
    fresh->reused = false;
    return fresh;
}

} // namespace kernelpad
