#include "core/formats/Zip.h"

#include "core/base/Outcome.h"

#include <zip.h>

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::size_t unpackedAtOnce = 1 << 20;
/// Numbers hardly shrink, so more effort would only cost time.
constexpr zip_uint32_t quickestLevel = 1;

std::string zipErrorText(int code)
{
    zip_error_t error;
    ::zip_error_init_with_code(&error, code);
    std::string text = lowercase(::zip_error_strerror(&error));
    ::zip_error_fini(&error);
    return text;
}

} // namespace

ZipReader::ZipReader(const std::filesystem::path &path)
    : m_archive(nullptr, ::zip_discard)
{
    const InputFile readable(path); // Its errors name the cause in the usual words.
    int code = 0;
    m_archive.reset(::zip_open(path.c_str(), ZIP_RDONLY, &code));
    list(path, code);
}

ZipReader::ZipReader(std::string bytes, const std::string &name)
    : m_bytes(std::make_unique<const std::string>(std::move(bytes)))
    , m_archive(nullptr, ::zip_discard)
{
    zip_error_t error;
    ::zip_error_init(&error);
    zip_source_t *source = ::zip_source_buffer_create(m_bytes->data(), m_bytes->size(), 0, &error);
    m_archive.reset(source ? ::zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
    if (!m_archive)
        ::zip_source_free(source);
    const int code = ::zip_error_code_zip(&error);
    ::zip_error_fini(&error);
    list(name, code);
}

void ZipReader::list(const std::string &name, int errorCode)
{
    if (!m_archive)
        fail(Status::BadInput, "{} is damaged, cut short, or no zip archive ({})", name, zipErrorText(errorCode));
    for (std::uint64_t index = 0, count = ::zip_get_num_entries(m_archive.get(), 0); index < count; ++index) {
        zip_stat_t status;
        if (::zip_stat_index(m_archive.get(), index, 0, &status) != 0)
            fail(Status::BadInput, "{} is damaged ({})", name, ::zip_strerror(m_archive.get()));
        if (!std::string_view(status.name).ends_with('/'))
            m_entries.push_back({status.name, status.size, index});
    }
}

const ZipReader::Entry *ZipReader::find(std::string_view name) const
{
    const auto found = std::ranges::find(m_entries, name, &Entry::name);
    return found == m_entries.end() ? nullptr : &*found;
}

void ZipReader::read(const Entry &entry, const StagedFile::Sink &sink, const std::stop_token &stop) const
{
    const auto failToRead = [&](std::string_view cause) {
        fail(Status::BadInput, "'{}' cannot be unpacked: {}", printable(entry.name), lowercase(cause));
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t *)> file(::zip_fopen_index(m_archive.get(), entry.index, 0),
                                                                  ::zip_fclose);
    if (!file)
        failToRead(::zip_strerror(m_archive.get()));
    std::string piece(std::min<std::uint64_t>(unpackedAtOnce, entry.size) + 1, '\0');
    for (std::uint64_t left = entry.size;;) {
        throwIfStopped(stop);
        const zip_int64_t count = ::zip_fread(file.get(), piece.data(), piece.size());
        if (count < 0)
            failToRead(::zip_file_strerror(file.get()));
        if (std::cmp_greater(count, left) || (count == 0 && left > 0))
            failToRead(i18n("its size is not what the archive says"));
        if (count == 0)
            return;
        left -= count;
        sink(std::string_view(piece).substr(0, count));
    }
}

std::string ZipReader::read(const Entry &entry, const std::stop_token &stop) const
{
    if (entry.size > availableMemory() / 3)
        fail(Status::Refused, "'{}' has {}, which is too much for this computer's memory", printable(entry.name),
             formatBytes(double(entry.size)));
    std::string contents;
    contents.reserve(entry.size);
    read(
        entry, [&](std::string_view piece) { contents += piece; }, stop);
    return contents;
}

void writeZip(const std::filesystem::path &path, const std::vector<ZipMember> &members, const std::stop_token &stop)
{
    const StagedFile writable(path, ""); // Its errors name the cause in the usual words.
    int code = 0;
    std::unique_ptr<zip, void (*)(zip *)> archive(::zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code),
                                                  ::zip_discard);
    const auto require = [&](bool hasWorked) {
        if (hasWorked)
            return;
        throwIfStopped(stop);
        fail(Status::IoError, "cannot write {}: {}", path.string(),
             archive ? ::zip_strerror(archive.get()) : zipErrorText(code));
    };
    require(archive != nullptr);
    for (const ZipMember &member : members) {
        const auto *bytes = std::get_if<std::string>(&member.contents);
        std::unique_ptr<zip_source_t, void (*)(zip_source_t *)> source(
            bytes ? ::zip_source_buffer(archive.get(), bytes->data(), bytes->size(), 0)
                  : ::zip_source_file(archive.get(), std::get<std::filesystem::path>(member.contents).c_str(), 0, 0),
            ::zip_source_free);
        require(source != nullptr);
        const zip_int64_t index = ::zip_file_add(archive.get(), member.name.c_str(), source.get(), ZIP_FL_ENC_GUESS);
        require(index >= 0);
        std::ignore = source.release(); // The archive owns it now.
        ::zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, quickestLevel);
    }
    std::stop_token token = stop;
    ::zip_register_cancel_callback_with_state(
        archive.get(),
        [](zip *, void *state) { return static_cast<std::stop_token *>(state)->stop_requested() ? 1 : 0; }, nullptr,
        &token);
    require(::zip_close(archive.get()) == 0);
    std::ignore = archive.release(); // Closing has freed it.
}

} // namespace kernelpad
