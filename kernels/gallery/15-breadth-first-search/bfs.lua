-- Reading found[0] waits for the device: the host must know whether to go on.
local frontier, next = buffers.frontier, buffers.next
local levels, found = buffers.levels, buffers.found
levels[params.start], frontier[params.start] = 0, 0
local level = 0
repeat
  found[0] = 0
  kernels.expand(#levels, nil, buffers.edges, frontier, next, levels, found, 4, level)
  frontier, next = next, frontier
  level = level + 1
until found[0] == 0
print("the farthest node is " .. level - 1 .. " steps away")
