-- Each pass leaves a sum for each group, and the next pass reads those.
local group, count = params.group, #buffers.x
local from, to, spare = buffers.x, buffers.sums, buffers.spare
repeat
  kernels.sum_groups(round_up(count, group), group,
                     from, to, scratch(group), count)
  count = ceil_div(count, group)
  from, to, spare = to, spare, to
until count == 1
buffers.total[0] = from[0]
print("the sum is " .. buffers.total[0])
