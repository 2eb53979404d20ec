#include "core/base/Files.h"
#include "core/features/labs/Lab.h"
#include "tests/support/CommandLine.h"

#include <QRegularExpression>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> namesOfLabs()
{
    std::vector<std::string> names;
    for (const auto &entry : std::filesystem::directory_iterator(SOURCE_ROOT "/kernels/labs"))
        names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

class CourseLab : public CommandLine, public testing::WithParamInterface<std::string>
{
};

TEST_P(CourseLab, PassesItsSolutionsAndFailsItsWrongAnswersForTheRightReasons)
{
    const LabPtr lab = readLab(SOURCE_ROOT "/kernels/labs/" + GetParam());
    EXPECT_EQ(lab->versions.size(), 2U);
    EXPECT_GE(lab->sampleAnswers.size(), 4U);
    EXPECT_EQ(std::ranges::count(lab->sampleAnswers, "", &SampleAnswer::says), 0);
    EXPECT_GT(std::ranges::count(lab->cases, true, &LabCase::isHidden), 0);
    EXPECT_FALSE(lab->hints.empty() || lab->pictures().empty());
    EXPECT_EQ(lab->points(), 10);

    const json result = answer("lab validate " + GetParam());
    for (const json &remark : result.at("diagnostics"))
        EXPECT_EQ(remark.at("severity"), "note") << remark;
    EXPECT_GE(result.at("attacks").size(), 3U);
}

TEST_P(CourseLab, GivesFullMarksToRightAnswersAndToNoOthers)
{
    const std::string all = readFile(SOURCE_ROOT "/tests/data/answers/" + GetParam() + ".txt", 1 << 20);
    std::map<bool, int> counts;
    for (std::size_t start = 0; start != std::string::npos;) {
        const std::size_t body = all.find('\n', start + 1);
        const std::size_t end = all.find("\n=== ", body);
        std::string name(trimmed(all.substr(start + 4, body - start - 4)));
        ++counts[name.starts_with("right")];
        std::ranges::replace(name, '/', '-');
        scratch.write("class/" + name, all.substr(body, end - body) + "\n");
        start = end;
    }
    EXPECT_GE(std::min(counts[false], counts[true]), 10);
    const json students = answer("grade " + GetParam() + " class").at("students");
    EXPECT_EQ(students.size(), std::size_t(counts[false] + counts[true]));
    for (const json &student : students) {
        EXPECT_EQ(student.at("score") == 10, student.at("name").get<std::string>().starts_with("right")) << student;
        EXPECT_THAT(student.at("status"), testing::Not(testing::AnyOf("build-failed", "wrong-signature"))) << student;
    }
}

TEST_P(CourseLab, SpeaksEachLanguagesOwnWords)
{
    const auto textIn = [](std::string_view language) {
        const Lab lab = inLanguage(*readLab(SOURCE_ROOT "/kernels/labs/" + GetParam()), language);
        std::string text = lab.instructions + join(lab.hints, "\n");
        for (const auto &[name, advice] : lab.advice)
            text += "\n" + advice + "\n";
        QString worded = QString::fromStdString(lab.worded(text) + lab.starter().mainText());
        for (const std::string &picture : lab.pictures()) {
            EXPECT_THAT(worded.toStdString(), HasSubstr(picture));
            worded.remove(QString::fromStdString(picture));
        }
        return worded;
    };
    const auto firstOf = [](const char *pattern, const QString &text) {
        return QRegularExpression(QString::fromUtf8(pattern)).match(text).captured().toStdString();
    };
    EXPECT_EQ(firstOf(R"(.*(\{\{|\}\}|[Ww]ork-item|\b[Gg]roups?\b|\b[Ll]ocal\b|get_\w+\(|CLK_|atomic_|OpenCL).*)",
                      textIn("cuda")),
              "");
    EXPECT_EQ(firstOf(R"(.*(\{\{|\}\}|\bthreads?\b|Idx|__sync|__shfl|CUDA).*)", textIn("opencl")), "");
}

INSTANTIATE_TEST_SUITE_P(Course, CourseLab, testing::ValuesIn(namesOfLabs()),
                         [](const auto &lab) { return "Lab" + lab.param.substr(0, 2); });

using Course = CommandLine;

TEST_F(Course, IsTakenInEitherLanguage)
{
    EXPECT_EQ(answer("lab list").at("labs").size(), 18U);
    EXPECT_EQ(answer("lab start 02-guards --out work --language cuda").at("project"),
              "work/02-guards-cuda/changes.kpad");
    EXPECT_THAT(scratch.read("work/02-guards-cuda/changes.cu"), HasSubstr("__global__"));
    EXPECT_THAT(scratch.read("work/02-guards-cuda/lesson/spare-work-items.svg"), HasSubstr("block 0"));
    EXPECT_THAT(answer("lab start 02-guards --language metal", "bad-input", 2).at("message"),
                HasSubstr("only in OpenCL C and CUDA"));

    scratch.write("class/ann.cu", "__global__ void changes(float *a, float *b, int n) { b[threadIdx.x] = a[99999]; }");
    scratch.write("class/bob.cl", "kernel void changes(global float *a, global float *b, int n) { b[0] = a[99999]; }");
    const json mixed = answer("grade 02-guards class").at("students");
    EXPECT_THAT(mixed.at(0).at("cases").at(0).at("message"), HasSubstr("thread 0 reads a[99999]"));
    EXPECT_THAT(mixed.at(1).at("cases").at(0).at("message"), HasSubstr("work-item 0 reads a[99999]"));
    EXPECT_EQ(answer("grade 02-guards class --language cuda").at("students").at(1).at("note"),
              "it is written in OpenCL C, but the lab asks for CUDA");
}

TEST_F(Course, SaysWhatAFailuresNumbersMean)
{
    for (const auto &[file, meaning] : std::map<std::string, std::string>{
             {"01-vector-add/starter.cl", "Nothing seems to be stored"},
             {"01-vector-add/wrong/whole-loop.cl", "Every work-item runs the whole loop"},
             {"01-vector-add/wrong/local-id.cl", "the index may start again in every group"},
             {"01-vector-add/wrong/second-dimension.cl", "all work-items seem to use the same index"},
             {"03-2d-indexing/wrong/swapped-ids.cl", "Rows and columns look swapped"},
             {"05-matrix-multiply/wrong/integer-sum.cl", "lost their fractions"},
             {"06-local-memory/wrong/whole-tile.cl", "fill them with INT_MAX"},
             {"09-reduction/wrong/no-tree.cl", "A few work-items do nearly all the work"},
             {"13-divergence/wrong/own-element.cl", "% of lanes active, where at least 85 % are needed"}})
        EXPECT_THAT(text(format("lab check {} {}/kernels/labs/{}", split(file, '/')[0], SOURCE_ROOT, file)),
                    HasSubstr(meaning));
    scratch.write("k.cl", "kernel void vector_add(global float *a, global float *b, global float *c, int n)\n"
                          "{ int i = get_global_id(0); c[i] = a[(i + 1) % n] + b[(i + 1) % n]; }");
    EXPECT_THAT(text("lab check 01-vector-add k.cl"), HasSubstr("off by one"));
}

} // namespace
} // namespace kernelpad::test
