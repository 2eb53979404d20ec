#include "ui/state/RunChecker.h"

#include <QSettings>

namespace kernelpad {
namespace {

constexpr auto enabledKey = "check/eachRun";

} // namespace

RunChecker::RunChecker(Engine &engine)
    : m_engine(engine)
    , m_isEnabled(QSettings().value(enabledKey, true).toBool())
{
    connect(&engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job) {
            m_progress = progress;
            emit changed();
        }
    });
    connect(&engine, &Engine::checked, this, [this](JobId job, const RunCheck &check) {
        if (job == m_job) {
            m_job = 0;
            m_result = check;
            emit checked(check);
            emit changed();
        }
    });
    connect(&engine, &Engine::finished, this, [this](JobId job) {
        if (job == m_job) {
            m_job = 0;
            emit changed();
        }
    });
}

void RunChecker::setEnabled(bool isEnabled)
{
    m_isEnabled = isEnabled;
    QSettings().setValue(enabledKey, isEnabled);
    emit changed();
}

void RunChecker::prepare(JobRequest &request) const
{
    request.checksRun = m_isEnabled && request.stepLimit == Script::noLimit;
    request.check.model = m_model;
}

void RunChecker::follow(const JobRequest &request, const Setup &setup, JobId live)
{
    forget();
    m_isWanted = request.checksRun;
    m_project = request.project;
    m_project.setup = setup;
    m_job = m_isWanted ? live : 0;
}

void RunChecker::start()
{
    if (!std::exchange(m_isWanted, false))
        return;
    m_progress = {};
    m_result.reset();
    m_job = m_engine.checkLastRun();
}

void RunChecker::stop()
{
    if (isBusy())
        m_engine.stop();
}

void RunChecker::forget()
{
    m_job = 0;
    m_progress = {};
    m_result.reset();
}

} // namespace kernelpad
