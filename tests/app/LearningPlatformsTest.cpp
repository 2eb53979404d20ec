#include "core/formats/Zip.h"
#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Files = std::map<std::string, std::string>;

class LearningPlatforms : public CommandLine
{
protected:
    void SetUp() override { writeSampleLab(scratch); }

    std::string zip(const std::string &name, const Files &files) const
    {
        std::vector<ZipMember> members;
        for (const auto &[path, contents] : files)
            members.push_back({path, contents});
        writeZip(scratch.path(name), members);
        return scratch.read(name);
    }

    /// "name/id: score" for each student.
    std::string marks(const std::string &arguments)
    {
        result = answer("grade lab " + arguments);
        std::vector<std::string> rows;
        for (const json &student : result.at("students"))
            rows.push_back(format("{}/{}: {}{}", student.at("name").get<std::string>(),
                                  student.at("id").is_null() ? "" : student.at("id").get<std::string>(),
                                  student.at("score").dump(), student.at("late") == true ? " late" : ""));
        return join(rows, "; ");
    }

    const std::string right = sampleKernel(sampleAnswer);
    const std::string wasteful = sampleKernel("if (i < n) y[i] = x[i] + x[i];");
    const std::string withHeader = sampleKernel("if (i < n) y[i] = TWO * x[i];", "#include \"two.h\"\n");
    const std::string header = "#define TWO 2\n";
    const std::string typed =
        "<p>kernel void twice(global const int *x, global int *y, int n) { // doubles</p><p>&nbsp; "
        "int i = get_global_id(0);<br>if (i &lt; n) y[i] = 2 * x[i]; }</p>";
    json result;
};

TEST_F(LearningPlatforms, MoodlesArchiveBecomesItsWorksheetAndFeedback)
{
    const Files files{{"Zoë Ann_11_assignsubmission_file/work.cl.txt", right},
                      {"Zoë Ann_11_assignsubmission_onlinetext/onlinetext.html", "<p>See the file.</p>"},
                      {"Same Name_12_assignsubmission_file_/all.zip",
                       zip("a.zip", {{"in.zip", zip("b.zip", {{"src\\k.cl", withHeader}, {"src\\two.h", header}})},
                                     {"__MACOSX/._k.cl", "x"}})},
                      {"Same Name_13_assignsubmission_file_my_work.CL", wasteful},
                      {"Typist_14_assignsubmission_onlinetext_/onlinetext.html", typed},
                      {"Two Minds_15_assignsubmission_file/a.cl", right},
                      {"Two Minds_15_assignsubmission_file/b.cl", wasteful},
                      {"Copies_16_assignsubmission_file/a.cl", right},
                      {"Copies_16_assignsubmission_file/a (1).cl", right},
                      {"Copies_16_assignsubmission_file/starter.cl", scratch.read("lab/starter.cl")},
                      {"Essay_17_assignsubmission_file/work.pdf", "%PDF"}};
    zip("moodle.zip", files);
    const std::string expected = "Copies/16: 10; Essay/17: null; Same Name/12: 10; Same Name/13: 6; Two Minds/15: "
                                 "null; Typist/14: 10; Zoë Ann/11: 10";
    EXPECT_EQ(marks("moodle.zip"), expected);
    EXPECT_THAT(scratch.read("moodle-grades/gradebook.csv"), HasSubstr("\nTwo Minds,15,,,10,unclear,,,,,"));
    const std::string sheet = scratch.read("moodle-grades/moodle-worksheet.csv");
    EXPECT_THAT(sheet,
                testing::StartsWith("Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
                                    "Participant 11,Zoë Ann,10,10,-,10 of 10 points.\n"));
    EXPECT_THAT(sheet, Not(HasSubstr("Two Minds")));
    const ZipReader feedback(scratch.path("moodle-grades/moodle-feedback.zip"));
    EXPECT_EQ(feedback.entries().size(), 5U);
    const ZipReader::Entry *page = feedback.find("Same Name_13_assignsubmission_file_/feedback.html");
    ASSERT_NE(page, nullptr);
    EXPECT_THAT(feedback.read(*page), HasSubstr("6 of 10 points"));

    for (const auto &[name, contents] : files)
        scratch.write("unpacked/" + name, contents);
    EXPECT_EQ(marks("unpacked"), expected);

    scratch.write("sheet.csv",
                  "\xEF\xBB\xBFIdentifier,\"Full name\",Status,Grade,\"Maximum grade\",\"Last modified "
                  "(grade)\",\"Feedback comments\"\r\n"
                  "\"Participant 13\",\"Same Name\",\"Submitted for grading - 2 hours late\",,100.00,-,\r\n"
                  "\"Participant 99\",\"Away, \"\"A\"\"\",\"No submission\",,100.00,-,\"one\r\ntwo\"\r\n");
    EXPECT_THAT(marks("moodle.zip --roster sheet.csv"), HasSubstr("Same Name/13: 6 late"));
    EXPECT_EQ(result.at("missing"), json::parse(R"([{"name": "Away, \"A\"", "id": "99"}])"));
    EXPECT_THAT(scratch.read("moodle-grades/moodle-worksheet.csv"),
                HasSubstr("2 hours late,60,100.00,-,\"6 of 10 points. Thrifty: "));
    EXPECT_THAT(scratch.read("moodle-grades/gradebook.csv"), testing::EndsWith("\",99,,,10,missing,,,,,\n"));
}

TEST_F(LearningPlatforms, CanvassArchiveBecomesItsImportFile)
{
    zip("canvas.zip", {{"oneann_21_900_twice.cl", wasteful},
                       {"oneann_21_950_twice-1.cl", right},
                       {"twobob_LATE_22_901_my_2_work-3.cl", withHeader},
                       {"twobob_LATE_22_902_two-3.h", header},
                       {"three_23_text.html", "<html><head><title>T</title></head><body><h1>Lab: {</h1><div>" + typed
                                                  + "</div></body></html>"},
                       {"four_24_link.html", "<a href='x'>here</a>"},
                       {"five_25_905_work.cl-1.txt", wasteful}});
    EXPECT_EQ(marks("canvas.zip"), "five/25: 6; four/24: null; oneann/21: 10; three/23: 10; twobob/22: 10 late");
    EXPECT_EQ(scratch.read("canvas-grades/canvas-import.csv"),
              "Student,ID,SIS User ID,SIS Login ID,Section,Twice\nPoints Possible,,,,,10\n"
              "oneann,21,,,,10\ntwobob,22,,,,10\nthree,23,,,,10\nfive,25,,,,6\n");

    scratch.write("book.csv",
                  "Student;ID;SIS User ID;SIS Login ID;Section;Lab 1 (7);Other (8)\n    Points Possible;;;;;5,00;9\n"
                  "Five, E;25;s5;e5;A;;1\nSix, F;26;s6;f6;A;;1\n");
    EXPECT_THAT(marks("canvas.zip --roster book.csv --assignment 'lab 1'"), HasSubstr("Five, E/25: 6"));
    EXPECT_EQ(result.at("missing").size(), 1U);
    EXPECT_THAT(scratch.read("canvas-grades/canvas-import.csv"),
                testing::AllOf(HasSubstr("Section,Lab 1 (7)\n"), HasSubstr("\n\"Five, E\",25,s5,e5,A,3\n")));
    EXPECT_THAT(answer("grade lab canvas.zip --roster book.csv --assignment 'Lab 9'", "bad-input", 2).at("message"),
                HasSubstr("no assignment 'Lab 9'"));
    scratch.write("school.csv", "name,id\nFive,21\n\"One, Ann\",25\n");
    EXPECT_THAT(marks("canvas.zip --roster school.csv"),
                testing::AllOf(HasSubstr("Five/25: 6"), HasSubstr("One, Ann/21: 10")));
    scratch.write("odd.csv", "a,b\n1,2\n");
    EXPECT_THAT(answer("grade lab canvas.zip --roster odd.csv", "bad-input", 2).at("message"),
                HasSubstr("is no roster"));
}

TEST_F(LearningPlatforms, WorkThatMayBeRightNeverGetsZeroByAccident)
{
    const std::string starter = scratch.read("lab/starter.cl");
    const auto submitted = [](const std::string &source) {
        return json{{"format", 1}, {"lab", "Twice"}, {"source", "k.cl"}, {"files", {{"k.cl", source}}}}.dump();
    };
    const std::vector<std::pair<Files, std::string>> cases{
        {{{"k.cl", starter}, {"answer.txt", right}}, "10"},
        {{{"k.cl", starter}, {"answer.pdf", "%PDF"}}, "null"},
        {{{"k.cl", starter}, {"k.kpad", "source = 'k.cl'"}}, "0"},
        {{{"k.cl", right}, {"notes.txt", "At first I had\n" + wasteful}}, "10"},
        {{{"k.kpsub", submitted(wasteful)}, {"k.cl", right}}, "null"},
        {{{"k.kpsub", submitted(right)}, {"k.cl", right}}, "10"},
        {{{"k.kpsub", submitted(right)}, {"k.cl", starter}}, "10"},
        {{{"onlinetext.html", "<p>My answer:</p><pre><code>" + typed + "</code></pre>"}}, "10"},
        {{{"onlinetext.html", "<p>My answer:</p>" + typed}}, "null"},
        {{{"k.cl", withHeader}, {"Two.H", header}}, "10"},
        {{{"k.cl", "{\\rtf1\\ansi " + right + "}"}}, "null"},
        {{{"k.cl", zip("word.zip", {{"document.xml", right}})}}, "null"},
        {{{"k.cl", "My answer: " + right}}, "0"}};
    std::vector<std::string> expected;
    for (const auto &[files, mark] : cases) {
        const char student = static_cast<char>('a' + expected.size());
        for (const auto &[name, contents] : files)
            scratch.write(format("class/{}/{}", student, name), contents);
        expected.push_back(format("{}/: {}", student, mark));
    }
    EXPECT_EQ(marks("class"), join(expected, "; "));
}

TEST_F(LearningPlatforms, AGroupsMarkGoesToItsMembersAndToNobodyElse)
{
    zip("moodle.zip",
        {{"Team A_11_assignsubmission_file/k.cl", right}, {"Gone_13_assignsubmission_file/k.cl", wasteful}});
    scratch.write("sheet.csv", "Identifier,Full name,Status,Group,Grade\nParticipant 11,Ann,,Team B,\n"
                               "Participant 12,Bob,Draft (not submitted),Team A,\nParticipant 13,Cy,,Team B,\n"
                               "Participant 14,Di,,Team A,5\n");
    EXPECT_EQ(marks("moodle.zip --roster sheet.csv"), "Bob/12: 10; Di/14: 10; Gone/13: 6");
    EXPECT_EQ(result.at("missing").size(), 2U);
    EXPECT_THAT(result.dump(), testing::AllOf(HasSubstr("as a draft: Bob"), HasSubstr("already have: Di")));
    EXPECT_EQ(scratch.read("moodle-grades/moodle-worksheet.csv"),
              "Identifier,Full name,Status,Group,Grade\nParticipant 12,Bob,Draft (not submitted),Team A,10\n"
              "Participant 14,Di,,Team A,10\n");
    const ZipReader feedback(scratch.path("moodle-grades/moodle-feedback.zip"));
    ASSERT_EQ(feedback.entries().size(), 1U);
    EXPECT_EQ(feedback.entries()[0].name, "Team A_11_assignsubmission_file_/feedback.html");

    scratch.write("other.csv", "Identifier,Full name,Grade\nParticipant 11,Ann,\n");
    EXPECT_THAT(answer("grade lab moodle.zip --roster other.csv", "bad-input", 2).at("message"),
                HasSubstr("may be another assignment's"));
}

TEST_F(LearningPlatforms, APlainRosterGoesByNamesHoweverTheyAreWritten)
{
    zip("moodle.zip", {{"Wei Chen_1_assignsubmission_file/k.cl", right},
                       {"Wei Chen_2_assignsubmission_file/k.cl", wasteful},
                       {"José Núñez_3_assignsubmission_file/k.cl", right},
                       {"Stan_4_assignsubmission_file/k.cl", right}});
    scratch.write("names.csv", "name,id\nWei Chen,2\nWei Chen,1\n\"Nunez, Jose\",70\nElse,4\nKim,5\n");
    EXPECT_EQ(marks("moodle.zip --roster names.csv"), "Nunez, Jose/3: 10; Stan/4: 10; Wei Chen/1: 10; Wei Chen/2: 6");
    EXPECT_EQ(result.at("missing").size(), 2U);

    for (const auto &[name, contents] : Files{{"70.cl", right}, {"Kim.pdf", "%PDF"}, {"task.pdf", "%PDF"}})
        scratch.write("class/" + name, contents);
    EXPECT_EQ(marks("class --roster names.csv"), "Kim/5: null; Nunez, Jose/70: 10");
    EXPECT_THAT(result.dump(), HasSubstr("a folder NAME: task.pdf"));
}

TEST_F(LearningPlatforms, ArchivesStayWithinTheirLimitsAndTheirNamesStayNames)
{
    std::string deep = zip("0.zip", {{"k.cl", right}});
    for (int depth = 0; depth < 4; ++depth)
        deep = zip("0.zip", {{"more.zip", deep}});
    zip("class.zip", {{"all/deep.zip", deep},
                      {"all/cut.zip", "PK"},
                      {"all/huge.cl", std::string(5'000'000, ' ')},
                      {"all/ann/../ann/k.cl", right},
                      {"../all/bob.cl", right}});
    EXPECT_EQ(marks("class.zip"), "ann/: 10; bob/: 10; cut/: null; deep/: null; huge/: 0");
    EXPECT_THAT(result.at("students").at(3).at("note"), HasSubstr("more than 3 deep"));
    scratch.write("names.csv", "name,id\n../../bob,\nAnn,7\nCy,8\n");
    EXPECT_THAT(marks("class.zip --roster names.csv --out out"), HasSubstr("Ann/7: 10"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("bob")));
    EXPECT_EQ(result.at("missing").at(0).at("name"), "Cy");
    scratch.write("bad.zip", "PK");
    EXPECT_THAT(answer("grade lab bad.zip", "bad-input", 2).at("message"), HasSubstr("no zip archive"));
}

TEST_F(LearningPlatforms, CopiesAreListedAndFaultsAreCounted)
{
    const std::string odd =
        "int total = 0; for (int round = 0; round < 2; round = round + 1) { if (i >= 0 && i <= n - 1) "
        "total = total + (round == 0 ? x[i] * 2 : 0); } while (n - i > 0) { *(y + i) = total; break; }";
    std::string renamed = odd;
    for (std::size_t at = 0; (at = renamed.find("total")) != std::string::npos;)
        renamed.replace(at, 5, "\n/* mine */ s");
    for (const auto &[name, source] : Files{{"a", right},
                                            {"b", right},
                                            {"c", sampleKernel(odd)},
                                            {"d", sampleKernel(renamed)},
                                            {"e", wasteful},
                                            {"f", wasteful},
                                            {"g", sampleKernel("")}})
        scratch.write("class/" + name + ".cl", source);
    EXPECT_THAT(marks("class"), HasSubstr("c/: 10; d/: 10"));
    EXPECT_EQ(
        result.at("similar"),
        json::parse(R"([{"identical": true, "students": [{"name": "c", "id": null}, {"name": "d", "id": null}]}])"));
    EXPECT_EQ(result.at("common_faults").at(0).at("students"), 2);
    EXPECT_THAT(scratch.read("class-grades/summary.html"), HasSubstr("2 students: the same values are fetched"));

    scratch.write("class/d.cl", sampleKernel("int unused = 3; " + renamed));
    marks("class");
    EXPECT_EQ(result.at("similar").at(0).at("identical"), false);
}

TEST_F(LearningPlatforms, TheAutograderAnswersWhateverIsHandedIn)
{
    answer("lab autograder lab --out auto.zip");
    const ZipReader archive(scratch.path("auto.zip"));
    for (const ZipReader::Entry &entry : archive.entries())
        scratch.write("autograder/source/" + entry.name, archive.read(entry));
    scratch.write("autograder/run_autograder", scratch.read("autograder/source/run_autograder"));
    const auto runScript = [this](const std::string &name) {
        QProcess shell;
        shell.start("/bin/sh",
                    {"-c", "PATH=" BINARY_FOLDER ":$PATH; sh \"$0\"", QString::fromStdString(scratch.path(name))});
        EXPECT_TRUE(shell.waitForFinished(120000) && shell.exitCode() == 0)
            << shell.readAllStandardError().toStdString();
    };
    runScript("autograder/source/setup.sh");
    const auto resultFor = [&](const Files &files) {
        for (const char *folder : {"autograder/submission", "autograder/results"}) {
            std::filesystem::remove_all(scratch.path(folder));
            std::filesystem::create_directory(scratch.path(folder));
        }
        for (const auto &[name, contents] : files)
            scratch.write("autograder/submission/" + name, contents);
        runScript("autograder/run_autograder");
        return json::parse(scratch.read("autograder/results/results.json"));
    };
    EXPECT_THAT(resultFor({}).at("output"), HasSubstr("there is no .cl file"));
    EXPECT_THAT(resultFor({{"a.cl", right}, {"b.cl", wasteful}}).at("output"),
                HasSubstr("which file is the answer: a.cl, b.cl"));
    EXPECT_EQ(resultFor({{"k.cl", withHeader}, {"two.h", header}}).at("score"), 10);
    EXPECT_EQ(marks("autograder/submission --out results"), "submission/: 10");
}

} // namespace
} // namespace kernelpad::test
