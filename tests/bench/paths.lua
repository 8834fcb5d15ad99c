-- The work of paths.lull, in Lua.
local SIZE, WIDTH = 1500, 64
local STEPS = {1, -1, WIDTH, -WIDTH}
local function find_path(walls, from, to)
  local came_from = {}
  for i = 1, #walls do came_from[i] = -1 end
  local frontier, count, next = {from}, 1, 1
  came_from[from] = from
  while next <= count and came_from[to] < 0 do
    local cell = frontier[next]
    next = next + 1
    for i = 1, #STEPS do
      local beside = cell + STEPS[i]
      if not walls[beside] and came_from[beside] < 0 then
        came_from[beside] = cell
        count = count + 1
        frontier[count] = beside
      end
    end
  end
  local path = {}
  while to ~= from and came_from[to] >= 0 do path[#path + 1] = to; to = came_from[to] end
  return path
end
local walls = {}
for i = 0, WIDTH * WIDTH - 1 do
  local x, y = i % WIDTH, math.floor(i / WIDTH)
  walls[i + 1] = x == 0 or y == 0 or x == WIDTH - 1 or y == WIDTH - 1 or (x % 4 == 0 and (y + x) % 11 ~= 0)
end
local total = 0
for i = 0, SIZE - 1 do total = total + #find_path(walls, (1 + i % 60) * WIDTH + 2, (62 - i % 50) * WIDTH + 63) end
print(total)
