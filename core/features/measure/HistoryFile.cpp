#include "core/features/measure/HistoryFile.h"

#include "core/base/Files.h"
#include "core/base/UserJson.h"
#include "core/features/measure/Database.h"
#include "core/features/measure/Json.h"
#include "core/project/SetupText.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include <mutex>
#include <unordered_map>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr int jsonFormat = 1;
constexpr int historyFormat = 2;
/// "KPAD", which tells a history from other programs' databases.
constexpr std::int64_t applicationId = 0x4B504144;

int numberFrom(const Json &value)
{
    if (!value.is_number_unsigned() || value > 1000000000)
        fail(Status::BadInput, "{} is not a valid version or format number", shortened(value.dump()));
    return value;
}

void checkFormat(std::int64_t found, int expected)
{
    if (found > historyFormat)
        fail(Status::BadInput, "format {} needs a newer Kernelpad; this one reads up to {}", found, historyFormat);
    if (found != expected)
        fail(Status::BadInput, "it is no history of versions: it is not laid out as format {} is", found);
}

/// What was measured, without what it was measured on.
Json resultOf(const Version &version)
{
    return {{"number", version.number},
            {"name", version.name},
            {"time", version.time},
            {"device", version.device},
            {"kernel", version.kernel},
            {"timing", jsonOf(version.timing)},
            {"throughput", jsonOf(version.work, version.timing.time.median)},
            {"cache", version.isCold ? "cold" : "warm"},
            {"output", jsonOf(version.correctness)},
            {"comparison", version.timeComparison ? jsonOf(*version.timeComparison) : Json()}};
}

Version resultFrom(const Json &entry)
{
    return {numberFrom(entry.at("number")),
            entry.at("time"),
            entry.at("device"),
            entry.at("kernel"),
            timingFrom(entry.at("timing")),
            workloadFrom(entry.at("throughput")),
            entry.at("cache") == "cold",
            correctnessFrom(entry.at("output")),
            entry.at("comparison").is_null() ? std::nullopt
                                             : std::optional(timeComparisonFrom(entry.at("comparison")))};
}

Setup setupFrom(const std::string &text)
{
    return readSetup(text, i18n("a version's project")).setup;
}

History parseJsonHistory(std::string_view text, const std::stop_token &stop)
{
    return explainingJsonErrors(i18n("it is no history of versions"), [&] {
        const Json root = parseShallow(text, stop);
        checkFormat(numberFrom(root.at("format")), jsonFormat);
        std::multimap<int, const Json *> entries;
        for (const Json &entry : root.at("versions").get_ref<const Json::array_t &>())
            entries.emplace(numberFrom(entry.at("number")), &entry);
        History history;
        for (const auto &[number, entry] : entries) {
            throwIfStopped(stop);
            Setup setup = setupFrom(entry->at("project"));
            setup.setScriptText(entry->value("script", ""));
            Version version = resultFrom(*entry);
            version.setContents(entry->at("source"), std::move(setup),
                                {entry->at("expanded_source"), entry->at("options")});
            history.add(std::move(version));
        }
        const int baseline = numberFrom(root.at("baseline"));
        history.baseline = history.find(baseline) ? baseline : 0;
        return history;
    });
}

/// A history's tables, inside one transaction. `texts` has each distinct text once, and a record in `versions` names
/// its texts by their ids.
class Tables
{
public:
    explicit Tables(Database &database)
        : m_database(database)
        , m_isNew(database.integer("SELECT count(*) FROM sqlite_schema") == 0)
    {}

    History read(const std::stop_token &stop = {})
    {
        if (m_isNew)
            return {};
        if (m_database.integer("PRAGMA application_id") != applicationId)
            fail(Status::BadInput, "it is no history of versions, but another program's database");
        checkFormat(m_database.integer("PRAGMA user_version"), historyFormat);
        m_database.run("SELECT id, text FROM texts", {}, [&](const Database::Row &row) {
            throwIfStopped(stop);
            m_ids.emplace(m_texts.emplace(row.integer(0), row.text(1)).first->second, row.integer(0));
        });
        return explainingJsonErrors(i18n("it is no history of versions"), [&] {
            History history;
            m_database.run("SELECT record, is_baseline FROM versions ORDER BY number", {},
                           [&](const Database::Row &row) {
                               const int number = history.add(versionFrom(parseShallow(row.text(0), stop)));
                               history.baseline = row.integer(1) ? number : history.baseline;
                               m_rows[number] = {row.text(0), row.integer(1) != 0};
                           });
            return history;
        });
    }

    /// Only what differs from what was read. Nothing is ever deleted.
    void write(const History &history)
    {
        if (m_isNew) {
            m_database.run(format("PRAGMA application_id = {}", applicationId));
            m_database.run(format("PRAGMA user_version = {}", historyFormat));
            m_database.run("CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL)");
            m_database.run("CREATE TABLE versions "
                           "(number INTEGER PRIMARY KEY, record TEXT NOT NULL, is_baseline INTEGER NOT NULL)");
        }
        for (const Version &version : history.versions()) {
            const std::pair row{recordOf(version), version.number == history.baseline};
            if (row != m_rows[version.number])
                m_database.run("INSERT OR REPLACE INTO versions VALUES (?, ?, ?)",
                               {std::int64_t{version.number}, row.first, std::int64_t{row.second}});
        }
    }

private:
    Version versionFrom(const Json &record) const
    {
        const auto textAt = [&](const Json &id) {
            const auto found = m_texts.find(numberFrom(id));
            if (found == m_texts.end())
                fail(Status::BadInput, "it is damaged: a version's text is missing");
            return found->second;
        };
        Version version = resultFrom(record);
        version.name = record.value("name", "");
        version.outline = setupFrom(textAt(record.at("outline")).get());
        for (const auto &[name, id] : record.at("texts").items())
            version.texts.emplace(name, textAt(id));
        return version;
    }

    std::string recordOf(const Version &version)
    {
        Json record = resultOf(version);
        record["outline"] = store(SharedText(writeSetup(version.outline, "version.cl")));
        record["texts"] = Json::object();
        for (const auto &[name, text] : version.texts)
            record["texts"][name] = store(text);
        return record.dump(-1, ' ', false, Json::error_handler_t::replace);
    }

    std::int64_t store(const SharedText &text)
    {
        const auto [entry, isAdded] = m_ids.try_emplace(text);
        if (isAdded) {
            m_database.run("INSERT INTO texts (text) VALUES (?)", {text.get()});
            entry->second = m_database.integer("SELECT last_insert_rowid()");
        }
        return entry->second;
    }

    Database &m_database;
    bool m_isNew;
    std::map<std::int64_t, SharedText> m_texts;
    std::unordered_map<SharedText, std::int64_t, SharedText::Hash> m_ids;
    std::map<int, std::pair<std::string, bool>> m_rows;
};

bool isJsonFile(const fs::path &path)
{
    if (std::error_code error; !fs::exists(path, error))
        return false;
    const InputFile file(path);
    std::string start(std::min<std::uint64_t>(file.size(), 16), '\0');
    file.read(0, std::as_writable_bytes(std::span(start)));
    return !Database::startsLikeOne(start);
}

/// The old file is replaced only once all of the new one is on disk.
void migrate(const fs::path &path)
{
    // Whoever waits here finds the work done, and must not replace what has been added since.
    const Descriptor lock(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!lock || ::flock(lock.get(), LOCK_EX) != 0)
        fail(Status::IoError, "cannot write {}: {}", path.string(), systemError());
    if (!isJsonFile(path))
        return;
    Database database;
    Tables(database).write(loadHistory(path));
    StagedFile(path, database.bytes()).commit();
}

/// Closing any descriptor of a file drops the locks that SQLite holds on it in this process, so threads take turns.
std::recursive_mutex fileAccess;

} // namespace

Json jsonOf(const Version &version)
{
    const Setup setup = version.setup();
    Json object = resultOf(version);
    object["source"] = version.source();
    object["project"] = writeSetup(setup, "version.cl");
    if (const HostScript *script = setup.script())
        object["script"] = script->text;
    return object;
}

History loadHistory(const fs::path &path, const std::stop_token &stop)
{
    const std::scoped_lock turn(fileAccess);
    if (std::error_code error; !fs::exists(path, error))
        return {};
    if (isJsonFile(path)) {
        // Another process may just have migrated it.
        if (std::string bytes = readFile(path, std::uint64_t{1} << 30); !Database::startsLikeOne(bytes))
            return within(path.string(),
                          [&] { return parseJsonHistory(TextFile::decode(std::move(bytes)).text, stop); });
    }
    return within(path.string(), [&] {
        Database database(path);
        database.run("BEGIN");
        return Tables(database).read(stop);
    });
}

History changeHistory(const fs::path &path, const std::function<void(History &)> &change)
{
    const std::scoped_lock turn(fileAccess);
    if (isJsonFile(path))
        migrate(path);
    return within(path.string(), [&] {
        Database database(path);
        database.run("BEGIN IMMEDIATE");
        Tables tables(database);
        History history = tables.read();
        change(history);
        tables.write(history);
        database.run("COMMIT");
        return history;
    });
}

} // namespace kernelpad
