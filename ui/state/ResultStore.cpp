#include "ui/state/ResultStore.h"

#include "core/base/Files.h"
#include "core/project/Scripts.h"

namespace kernelpad {
namespace {

/// A result of more bytes is dropped as the next run starts, so that memory need not hold both.
constexpr std::uint64_t largeResult = 1 << 26;

bool buildsAlike(const Project &a, const Project &b)
{
    return a.source.text == b.source.text && a.headers == b.headers && kernelpad::buildsAlike(a.setup, b.setup);
}

} // namespace

bool buildsAlike(const Setup &a, const Setup &b)
{
    return a.options == b.options && a.defines == b.defines && a.includeFolders == b.includeFolders
           && (a.host == b.host || (!a.script() && !b.script()));
}

ResultStore::ResultStore(const Document &document, const DeviceList &devices)
    : m_document(document)
    , m_devices(devices)
{
    connect(&document, &Document::aboutToMove, this, [this](const Setup &setup) {
        if (m_result && !isResultStale()) {
            m_ran->project.setup = setup;
            m_ranFiles.reset();
        }
    });
}

bool ResultStore::isNewestBuildCurrent() const
{
    const Build &build = newest();
    return build.result && m_devices.current() == build.request.device
           && buildsAlike(build.request.project, m_document.project());
}

const KernelInfo *ResultStore::kernel() const
{
    if (!program())
        return nullptr;
    return m_document.setup().script() ? &m_standIn : program()->findOrFirst(m_document.setup().kernel);
}

const Plan *ResultStore::currentPlan() const
{
    return m_planIsCurrent && lastBuild() == m_goodBuild && !isBuildStale() ? m_plan.get() : nullptr;
}

void ResultStore::lookAtHeaders()
{
    HeaderStamps now = m_headersOnDisk;
    for (auto &[header, stamp] : now)
        stamp = m_document.project().headers.contains(header) ? "" : fileStamp(header);
    if (std::exchange(m_headersOnDisk, now) != now)
        emit stalenessChanged();
}

bool ResultStore::isBuildStale() const
{
    return lastBuild()
           && (m_builtHeaders != m_headersOnDisk || !buildsAlike(m_lastBuild.request.project, m_document.project()));
}

bool ResultStore::isResultStale() const
{
    if (!m_result || !m_ran)
        return m_result != nullptr;
    const Project &now = m_document.project();
    // A data file that changed on disk shows only in a later plan.
    const bool filesChanged = lastBuild() != m_goodBuild || m_ranHeaders != m_headersOnDisk
                              || (m_plan && m_ranFiles && m_plan->files != m_ranFiles);
    return m_devices.current() != m_ran->device || now.source.text != m_ran->project.source.text
           || (now.setup != m_ran->project.setup && now.setup.forRunning() != m_ran->project.setup.forRunning())
           || now.headers != m_ran->project.headers || filesChanged;
}

void ResultStore::setBuild(const LaunchRequest &request, const BuildResultPtr &result)
{
    m_lastBuild = {request, result};
    m_builtHeaders = result->headers;
    for (auto &[header, stamp] : m_builtHeaders) {
        if (request.project.headers.contains(header))
            stamp.clear();
    }
    m_headersOnDisk = m_builtHeaders;
    if (result->succeeded) {
        m_planIsCurrent = m_planIsCurrent && result->reused && m_goodBuild;
        m_goodBuild = result;
        updateStandIn();
    }
}

void ResultStore::setAheadBuild(const LaunchRequest &request, const BuildResultPtr &result)
{
    m_aheadBuild = result ? Build{request, result} : Build();
}

void ResultStore::setDescription(const BuildResultPtr &result)
{
    m_goodBuild = result;
    m_planIsCurrent = false;
}

void ResultStore::followSetup()
{
    m_planIsCurrent = false;
    updateStandIn();
}

void ResultStore::updateStandIn()
{
    m_standIn = program() && m_document.setup().script() ? standInFor(m_document.setup(), *program()) : KernelInfo();
}

void ResultStore::setPlan(const PlanPtr &plan)
{
    m_plan = plan;
    if (!m_ranFiles)
        m_ranFiles = plan->files;
    m_planIsCurrent = true;
    m_preview.reset();
    emit planChanged();
}

void ResultStore::dropStalePlan()
{
    if (m_plan && !m_planIsCurrent) {
        m_plan.reset();
        emit planChanged();
    }
}

void ResultStore::setPreview(std::optional<InputPreview> preview)
{
    if (!preview && !m_preview)
        return;
    m_preview = std::move(preview);
    emit previewChanged();
}

void ResultStore::setResult(LaunchRequest request, const RunResultPtr &result)
{
    m_result = result;
    m_ran = std::move(request);
    m_ranHeaders = m_builtHeaders;
    m_ranFiles = result->plan->files;
    if (!result->pausedAfter)
        m_scriptSteps = result->scriptSteps;
    emit resultChanged();
    emit stalenessChanged();
}

void ResultStore::releaseLargeResult()
{
    if (!m_result)
        return;
    std::uint64_t bytes = 0;
    for (const auto &[name, buffer] : m_result->buffers)
        bytes += buffer.after.bytes->size();
    if (bytes > largeResult) {
        m_result.reset();
        emit resultChanged();
    }
}

void ResultStore::addSamples(const SampleBatch &batch)
{
    if (std::exchange(m_samplesIdentity, batch.identity) != batch.identity)
        m_samples = {};
    m_samples.add(batch.samples);
    m_lastSample = batch.samples.back();
    m_clock = batch.clock;
    m_timeline = batch.timeline;
    emit samplesChanged();
}

void ResultStore::clearSamples()
{
    m_samples = {};
    m_lastSample.reset();
    emit samplesChanged();
}

void ResultStore::clear()
{
    m_lastBuild = {};
    m_aheadBuild = {};
    m_goodBuild.reset();
    m_builtHeaders.clear();
    m_headersOnDisk.clear();
    m_preview.reset();
    m_plan.reset();
    m_result.reset();
    emit buildChanged();
    emit planChanged();
    emit resultChanged();
    clearSamples();
}

} // namespace kernelpad
