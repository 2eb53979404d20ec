-- The totals of one level are the values of the next.
local group = params.group
local levels = {buffers.sums, buffers.totals1, buffers.totals2, buffers.totals3}

local function scan(level)
  local values, totals = levels[level], levels[level + 1]
  if not totals then error("so many elements need larger groups, or another level") end
  local size = round_up(#values, group)
  totals:resize(size // group)
  kernels.scan_groups(size, group, values, totals, scratch(group), #values)
  if #totals > 1 then
    scan(level + 1)
    kernels.add_earlier(size, group, values, totals, #values)
  end
end

buffers.sums:copy_from(buffers.x)
scan(1)
