-- An exclusive scan of x in three launches. One group scans the blocks'
-- totals, so there may be at most GROUP blocks.
local n, group = params.n, params.GROUP
local blocks = ceil_div(n, group)
if blocks > group then error("n may be at most GROUP * GROUP") end

local b = buffers
kernels.scan_blocks(blocks * group, group, b.x, b.sums, b.totals, n)
kernels.scan_blocks(group, group, b.totals, b.offsets, b.whole, blocks)
kernels.add_offsets(blocks * group, group, b.sums, b.offsets, n)
