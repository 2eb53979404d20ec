// The document's headers, and its text files as other programs change them.

#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "ui/state/Document.h"

#include <list>

namespace kernelpad {

std::string Document::openHeader(const std::filesystem::path &header)
{
    if (!m_savedHeaders.contains(header)) {
        std::string stamp = fileStamp(header); // First, so that a change during the reading shows later.
        m_savedHeaders[header] = {TextFile::read(header, maxSourceBytes), std::move(stamp)};
    }
    const auto edited = m_project.headers.find(header);
    return edited == m_project.headers.end() ? m_savedHeaders.at(header).file.text : edited->second;
}

void Document::setHeaderText(const std::filesystem::path &header, std::string text)
{
    if (text == openHeader(header))
        return;
    m_project.headers[header] = std::move(text);
    emit sourceChanged();
    emit changed();
}

void Document::closeHeader(const std::filesystem::path &header)
{
    m_savedHeaders.erase(header);
    std::erase(m_missingFiles, header);
    if (m_project.headers.erase(header) > 0) {
        emit sourceChanged();
        emit changed();
    }
}

std::vector<std::filesystem::path> Document::modifiedHeaders() const
{
    std::vector<std::filesystem::path> headers;
    for (const auto &[header, text] : m_project.headers) {
        if (isModified(header))
            headers.push_back(header);
    }
    return headers;
}

void Document::saveHeadersWith(const std::function<void()> &saveOthers)
{
    const std::vector<std::filesystem::path> headers = modifiedHeaders();
    std::list<StagedFile> staged;
    for (const auto &header : headers)
        staged.emplace_back(header, TextFile{openHeader(header), m_savedHeaders.at(header).file.encoding}.encode());
    saveOthers();
    std::ranges::for_each(staged, &StagedFile::commit);
    for (const auto &header : headers) {
        SavedHeader &saved = m_savedHeaders.at(header);
        saved.file.text = openHeader(header);
        saved.stamp = fileStamp(header);
    }
}

std::vector<std::filesystem::path> Document::textFiles() const
{
    std::vector<std::filesystem::path> files;
    if (m_project.sourcePath.has_parent_path())
        files.push_back(m_project.sourcePath);
    if (setup().script() && m_stamps.contains(m_project.scriptPath()))
        files.push_back(m_project.scriptPath());
    std::ranges::transform(m_savedHeaders, std::back_inserter(files), [](const auto &header) { return header.first; });
    return files;
}

bool Document::isModified(const std::filesystem::path &textFile) const
{
    if (std::ranges::count(m_missingFiles, textFile) > 0)
        return true;
    if (const auto saved = m_savedHeaders.find(textFile); saved != m_savedHeaders.end())
        return m_project.headers.contains(textFile) && m_project.headers.at(textFile) != saved->second.file.text;
    return textFile == m_project.sourcePath ? m_project.source.text != m_savedSource
                                            : setup().scriptText() != m_savedSetup.scriptText();
}

bool Document::hasChangedOutside(const std::filesystem::path &textFile) const
{
    if (std::error_code error; !std::filesystem::exists(textFile, error))
        return false;
    if (const auto saved = m_savedHeaders.find(textFile); saved != m_savedHeaders.end())
        return saved->second.stamp != fileStamp(textFile);
    return m_stamps.contains(textFile) && m_stamps.at(textFile) != fileStamp(textFile);
}

void Document::lookForMissingFiles()
{
    std::vector<std::filesystem::path> missing = textFiles();
    if (!m_project.path.empty())
        missing.push_back(m_project.path);
    std::erase_if(missing, [](const std::filesystem::path &file) {
        std::error_code error;
        return std::filesystem::is_regular_file(file, error);
    });
    for (const auto &[header, saved] : m_savedHeaders) {
        if (std::ranges::count(missing, header) > 0) // From here on it is drafted and saved as an edited one is.
            m_project.headers.try_emplace(header, saved.file.text);
    }
    if (std::exchange(m_missingFiles, missing) != missing)
        emit changed();
}

void Document::reload(const std::filesystem::path &textFile)
{
    const std::string stamp = fileStamp(textFile);
    const TextFile file = TextFile::read(textFile, maxSourceBytes);
    if (m_savedHeaders.contains(textFile)) {
        const bool differs = file.text != openHeader(textFile);
        m_savedHeaders[textFile] = {file, stamp};
        if (differs) {
            m_project.headers[textFile] = file.text;
            emit headerReplaced(textFile);
            emit sourceChanged();
        }
    } else if (textFile == m_project.sourcePath) {
        m_stamps[textFile] = stamp;
        m_savedSource = file.text;
        m_project.source.encoding = file.encoding;
        if (file.text != m_project.source.text)
            replaceSource(file.text);
    } else {
        m_stamps[textFile] = stamp;
        m_savedSetup.setScriptText(file.text);
        m_project.scriptEncoding = file.encoding;
        if (setup().scriptText() != file.text) {
            m_project.setup.setScriptText(file.text);
            emit scriptReplaced();
        }
    }
    emit changed();
}

} // namespace kernelpad
