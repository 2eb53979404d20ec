-- The buffers stay on the device; only their names change places.
local n, tile = params.n, params.tile
local size = round_up(n, tile)
local src, dst = buffers.grid, buffers.spare
for t = 1, params.steps do
  kernels.jacobi({size, size}, {tile, tile}, src, dst, n)
  src, dst = dst, src
end
buffers.grid, buffers.spare = src, dst
