#pragma once

// What `--help` prints below the flags of each subcommand.
namespace kernelpad {

constexpr auto overview = R"(Examples:
  kernelpad                     open the window on an example
  kernelpad saxpy.kpad          open a project, or a .cl file
  kernelpad devices
  kernelpad run add.cl --arg a=1,2,3 --arg b=4,5,6 --print c
  kernelpad bench saxpy.kpad
  kernelpad advise transpose.cl --target sm_90
  kernelpad tune matmul.kpad --sweep TILE=8,16,32
  kernelpad capture --out kernels -- python3 simulate.py
  kernelpad grade my-lab submissions
  kernelpad check reduction.kpad
  kernelpad run --help          the value notation, and more examples

Exit codes: 0 ok, 1 mismatch, findings or slower, 2 bad input, 3 build failed, 4 refused, crashed
or timed out, 5 no device, 6 checked only in part, 130 cancelled.)";

constexpr auto devicesExamples = R"(Examples:
  kernelpad devices
  kernelpad devices --json      with limits and extensions)";

constexpr auto buildExamples = R"(Examples:
  kernelpad build matmul.cl -D TILE=16 -I include
  kernelpad build matmul.kpad --device gpu --json)";

constexpr auto runExamples = R"(Values:
  2.5   n / 2        a scalar: any C expression
  1, 2, 3            a list
  [1024]             zeros; for local memory, that many elements
  [n] i * 0.5        a fill; also row, col, rand(), randint(lo, hi), normal(mean, sd)
  [n] noinit         an output that the kernel must write in full
  @data.csv          a file: text, .npy, raw .bin or a picture; @data.npz:x for one array of several
  python:ref.py:f    what a Python function returns, given the arguments that it names
  [n] {.mass = 1}    the fields of a struct, by name
  kernel:naive       as an expectation: what another kernel computes; also device:sim
What is left out gets a default, which is shown.

A quick check on the simulator follows the run. If it finds a fault, the run ends as findings
(exit code 1), and still prints and saves its outputs.

Examples:
  kernelpad run saxpy.kpad
  kernelpad run add.cl --arg a=1,2,3 --arg b=4,5,6 --print c
  kernelpad run add.cl --arg n=4096 --arg 'a=[n] rand()' --expect 'c=[n] a[i] + b[i]'
  kernelpad run matmul.cl --global 512,512 --local 16,16 -D TILE=16 --json)";

constexpr auto benchExamples = R"(Examples:
  kernelpad bench saxpy.kpad --flops '2 * n' --bytes '12 * n' --roofline
  kernelpad bench saxpy.kpad --cache cold --trace saxpy.json
  kernelpad bench matmul.cl --kernel tiled --against kernel:naive --against device:cpu
  kernelpad bench new.cl --against old.cl --fail-if-slower
  kernelpad bench saxpy.kpad --vary n=1024..16777216 --csv sizes.csv)";

constexpr auto adviseExamples =
    R"(It times the kernel, counts its work on the simulator, reads its machine code, and lists what limits
it. The gains are estimates. With --target it times nothing, and answers for a GPU that is not here.

Examples:
  kernelpad advise softmax.kpad
  kernelpad advise transpose.cl --arg n=4096 --target sm_90 --json)";

constexpr auto tuneExamples = R"(Without --sweep it searches the project's own space, or else the local size.
A launch size can follow the defines, and local_x, local_y and local_z.

Examples:
  kernelpad tune saxpy.kpad
  kernelpad tune matmul.kpad --sweep TILE=4..32 --apply
  kernelpad tune blur.cl --sweep local=16x16,32x8 --global 'round_up(w, local_x), round_up(h, local_y)'
  kernelpad tune gemm.kpad --sweep M=1..16 --sweep N=1..16 --constraint 'M * N <= 64' --budget 60s
  kernelpad tune problem.json --budget 100 --t4 results.json
  kernelpad tune --replay results.json.gz --budget 100 --seed 1)";

constexpr auto checkExamples =
    R"(It runs on the simulator, and finds accesses out of bounds, data races, uninitialised reads and
barrier divergence. It simulates every group that fits in the time limit, and says which lines never
ran. If it saw only part of the launch, or no store to an output ran, it ends as partial (exit code
6), unless --groups asked for a sample.

Examples:
  kernelpad check reduction.kpad
  kernelpad check transpose.cl --arg n=256 --all --costs
  kernelpad check blur.kpad --cell 'out[5]'      who wrote it, and that work-item's steps
  kernelpad check race.sim --json)";

constexpr auto exportExamples = R"(Examples:
  kernelpad export saxpy.kpad --to cpp --out saxpy-host
  kernelpad export jacobi.kpad --param steps=10 --to python --out jacobi-host
  kernelpad export saxpy.kpad --to python --function --out .)";

constexpr auto captureExamples =
    R"(The program and its arguments follow "--". Its output and its exit code stay its own, and the list of
kernels goes to standard error.

Examples:
  kernelpad capture --out kernels -- python3 simulate.py --steps 100
  kernelpad capture --out gemm --kernel 'Xgemm*' --launch 1,10 -- ./benchmark
  kernelpad capture --out times --launch none -- ./solver)";

constexpr auto packExamples = R"(Examples:
  kernelpad pack softmax.kpad
  kernelpad pack softmax.cl --arg x=@data.npz:x --expect y=python:ref.py:softmax --out bug.kpack
  kernelpad unpack bug.kpack)";

constexpr auto reportExamples = R"(Examples:
  kernelpad report softmax.kpad --out softmax.html)";

constexpr auto factsExamples = R"(Examples:
  kernelpad facts matmul.kpad
  kernelpad facts matmul.kpad --device gpu --code
  kernelpad facts matmul.kpad --target gfx90a)";

constexpr auto historyExamples = R"(Examples:
  kernelpad bench saxpy.kpad --record     adds a version, compared with the baseline
  kernelpad history saxpy.kpad --name 1=naive --pin naive
  kernelpad history saxpy.kpad --diff naive 2
  kernelpad history saxpy.kpad --restore 1)";

constexpr auto gradeExamples =
    R"(A submission is NAME.cl, NAME.cu, NAME.kpsub, NAME.zip or a folder NAME, or is
named as Moodle or Canvas names it. Each is graded in a sandbox.

Examples:
  kernelpad grade 01-vector-add class          a lab of the course; the grades go to class-grades
  kernelpad grade my-lab from-moodle.zip --roster worksheet.csv)";

constexpr auto labExamples = R"(LAB is a lab's folder, or the name of a lab of the course.

Examples:
  kernelpad lab list
  kernelpad lab check 01-vector-add mine.cl --report mine.html
  kernelpad lab make saxpy.kpad --out my-lab --points 4 --arg n=1024
  kernelpad lab add-case my-lab saxpy.kpad --name 'Odd size' --arg n=1001 --hidden --budget 'global_loads=2 * n'
  kernelpad lab validate my-lab
  kernelpad lab handout my-lab --out for-students
  kernelpad lab variant 09-reduction --out my-reduction
  kernelpad lab autograder my-lab --archive kernelpad.tar.xz --out autograder.zip)";

} // namespace kernelpad
