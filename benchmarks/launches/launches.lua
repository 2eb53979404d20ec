local from, to = buffers.values, buffers.spare
for step = 1, params.launches do
  kernels.advance({64}, {64}, from, to, step)
  from, to = to, from
end
buffers.values, buffers.spare = from, to
