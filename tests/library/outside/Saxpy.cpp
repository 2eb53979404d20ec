#include <kernelpad/Compute.h>

#include <iostream>

int main()
{
    using namespace kernelpad::compute;
    const Program program(Device(), R"(kernel void saxpy(float a, global const float *x, global float *y)
                                       { size_t i = get_global_id(0); y[i] += a * x[i]; })");
    std::vector<float> x{1, 2, 3}, y{10, 20, 30};
    const std::uint64_t nanoseconds = program["saxpy"](2, x, y);
    std::cout << y[0] << ' ' << y[1] << ' ' << y[2] << " in " << nanoseconds << " ns\n";
}
