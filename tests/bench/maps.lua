-- The work of maps.lull, in Lua.
local SIZE = 6000000
local names, stock, memories, state, total = {}, {}, {}, 1, 0
for i = 0, 199 do names[i + 1] = "item " .. i end
for i = 0, SIZE - 1 do
  state = (state * 1664525 + 1013904223) % 4294967296
  local name = names[state % 200 + 1]
  stock[name] = (stock[name] or 0) + 1
  local key = state % 4999 * 7919
  if memories[key] then
    total = total + memories[key]
    memories[key] = nil
  else
    memories[key] = i % 100
  end
end
for _, count in pairs(stock) do total = total + count end
print(total)
