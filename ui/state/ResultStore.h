#pragma once

#include "core/engine/JobContext.h"
#include "core/engine/LaunchRequest.h"
#include "ui/state/DeviceList.h"
#include "ui/state/Document.h"

namespace kernelpad {

/// Whether two setups give the same build of the same source.
bool buildsAlike(const Setup &a, const Setup &b);

/// Keeps the latest build, plan, result and times, and knows when they are stale. Only JobController changes them.
class ResultStore : public QObject
{
    Q_OBJECT

public:
    ResultStore(const Document &document, const DeviceList &devices);

    /// The build of the last command, or null.
    const BuildResultPtr &lastBuild() const { return m_lastBuild.result; }
    /// The most recent build, whether a command started it or it was built ahead; or null.
    const BuildResultPtr &newestBuild() const { return newest().result; }
    /// Whether newestBuild() is of the document as it is now, on the chosen device.
    bool isNewestBuildCurrent() const;
    /// program() has the kernels of the last successful build or paste. kernel() is the chosen one among them, or the
    /// stand-in kernel of a script. Both may be null.
    const Signatures *program() const { return m_goodBuild ? &m_goodBuild->program : nullptr; }
    const KernelInfo *kernel() const;

    const PlanPtr &plan() const { return m_plan; }
    /// Null unless the plan is that of the document as it is now.
    const Plan *currentPlan() const;
    /// The first cells of a data file, while the pending plan is slow to read that file; otherwise null.
    const InputPreview *preview() const { return m_preview ? &*m_preview : nullptr; }

    const RunResultPtr &result() const { return m_result; }
    /// The number of steps in the last run that came to the script's end.
    std::uint64_t scriptSteps() const { return m_scriptSteps; }
    const SampleHistory &samples() const { return m_samples; }
    const std::optional<Sample> &lastSample() const { return m_lastSample; }
    Clock clock() const { return m_clock; }
    const Timeline &timeline() const { return m_timeline; }

    /// The last build's headers, as they were when lookAtHeaders() last looked.
    const HeaderStamps &headersOnDisk() const { return m_headersOnDisk; }
    void lookAtHeaders();
    /// Whether the source, a header or the options have changed since the last build.
    bool isBuildStale() const;
    /// Whether anything has changed since the last result, or a later run has failed.
    bool isResultStale() const;

signals:
    void buildChanged();
    void planChanged();
    void previewChanged();
    void resultChanged();
    void samplesChanged();
    void stalenessChanged();

private:
    friend class JobController;

    struct Build
    {
        LaunchRequest request;
        BuildResultPtr result;
    };

    const Build &newest() const { return m_aheadBuild.result ? m_aheadBuild : m_lastBuild; }
    const BuildResultPtr &goodBuild() const { return m_goodBuild; }

    /// Stores a command's build. It emits no signal, since the setup may first have to be adapted to the new
    /// signatures.
    void setBuild(const LaunchRequest &request, const BuildResultPtr &result);
    void setAheadBuild(const LaunchRequest &request, const BuildResultPtr &result);
    /// Stores the kernels that the analyzer found in pasted source, which no driver has built yet.
    void setDescription(const BuildResultPtr &result);
    void followSetup();
    void setPlan(const PlanPtr &plan);
    void dropStalePlan();
    void setPreview(std::optional<InputPreview> preview);
    /// `request` has the setup as the document had it.
    void setResult(LaunchRequest request, const RunResultPtr &result);
    void markResultStale() { m_ran.reset(); }
    void releaseLargeResult();
    void addSamples(const SampleBatch &batch);
    void clearSamples();
    void clear();
    void updateStandIn();

    const Document &m_document;
    const DeviceList &m_devices;

    Build m_lastBuild;
    Build m_aheadBuild; ///< The build made ahead of a command; empty unless it is newer than m_lastBuild.
    BuildResultPtr m_goodBuild;
    KernelInfo m_standIn;
    /// The headers' stamps at the last build, and on disk. A header that is edited in the window has an empty stamp in
    /// both, since builds use its edited text and not its file.
    HeaderStamps m_builtHeaders;
    HeaderStamps m_headersOnDisk;

    PlanPtr m_plan;
    bool m_planIsCurrent = false;
    std::optional<InputPreview> m_preview;

    RunResultPtr m_result;
    std::optional<LaunchRequest> m_ran; ///< The request behind the result, unless a later run has failed.
    HeaderStamps m_ranHeaders;
    /// The state of the data files that the result was made from. After a save that moves those files, it is unset
    /// until the next plan.
    std::optional<std::string> m_ranFiles;
    std::uint64_t m_scriptSteps = 0;

    SampleHistory m_samples;
    std::string m_samplesIdentity;
    std::optional<Sample> m_lastSample;
    Timeline m_timeline;
    Clock m_clock = Clock::Device;
};

} // namespace kernelpad
