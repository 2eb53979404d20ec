-- Two sorted runs, one up and one down, merge into one of twice the length.
local keys = buffers.keys
if #keys & (#keys - 1) ~= 0 then error("the count of keys must be a power of two") end
local run = 2
while run <= #keys do
  local gap = run // 2
  while gap > 0 do
    kernels.compare_pairs(#keys // 2, nil, keys, run, gap)
    gap = gap // 2
  end
  run = run * 2
end
